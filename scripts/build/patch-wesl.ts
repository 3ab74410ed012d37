import type { Plugin } from 'vite';

const TEMPLATE_END =
  'else if (nextToken.text === "==" || nextToken.text === "!=" || nextToken.text === ";"';

const PATCHES = [
  // It looks past an unmatched `)` or `]` for the end of a template, and so rejects `u32(a < b) >> 1u`.
  [
    TEMPLATE_END,
    `else if (nextToken.text === ")" || nextToken.text === "]") return false; ${TEMPLATE_END}`,
  ],
  // It ends a right operand too early, and so reads `a < b * c + d` as `(a < b * c) + d`.
  ['prec: nextPrec,', 'prec: precedence + 1,'],
];

/** Mends wesl 0.7.31. The version is pinned; the build fails if a text to patch is gone. */
export const patchWesl = (): Plugin => ({
  name: 'patch-wesl',
  // Vitest passes a dependency through plugins only if it is inlined.
  config: () => ({ test: { server: { deps: { inline: ['wesl'] } } } }) as object,
  transform: {
    filter: { id: /wesl[\\/]dist[\\/]core-[^\\/]*\.js/ },
    handler(original) {
      let code = original;
      for (const [faulty, mended] of PATCHES) {
        if (!code.includes(faulty))
          this.error('wesl has changed: see whether it still needs this.');
        code = code.replace(faulty, mended);
      }
      return { code, map: null };
    },
  },
});
