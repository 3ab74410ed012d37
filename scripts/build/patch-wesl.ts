import type { Plugin } from 'vite';

const FAULTY =
  'else if (nextToken.text === "==" || nextToken.text === "!=" || nextToken.text === ";"';
const STOPS_AT_BRACKET = 'else if (nextToken.text === ")" || nextToken.text === "]") return false;';

/**
 * wesl 0.7.31 looks past an unmatched `)` or `]` for the end of a template, and so rejects
 * `u32(a < b) >> 1u`. The version is pinned; the build fails if the text to patch is gone.
 */
export const patchWesl = (): Plugin => ({
  name: 'patch-wesl',
  // Vitest passes a dependency through plugins only if it is inlined.
  config: () => ({ test: { server: { deps: { inline: ['wesl'] } } } }) as object,
  transform: {
    filter: { id: /wesl[\\/]dist[\\/]core-[^\\/]*\.js/ },
    handler(code) {
      if (!code.includes(FAULTY)) this.error('wesl has changed: see whether it still needs this.');
      return { code: code.replace(FAULTY, `${STOPS_AT_BRACKET} ${FAULTY}`), map: null };
    },
  },
});
