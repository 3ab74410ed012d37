import { CommentBlanker } from '../../../../core/wgsl/comments';

export type DeclarationKind = 'function' | 'type' | 'constant' | 'variable' | 'field' | 'macro';

export interface Declaration {
  name: string;
  kind: DeclarationKind;
  line: number;
  column: number;
  /** The last line on which a local name can be seen. Unset at module scope. */
  lastLine?: number;
}

const KINDS: Partial<Record<string, DeclarationKind>> = {
  fn: 'function',
  struct: 'type',
  alias: 'type',
  const: 'constant',
  override: 'constant',
  let: 'variable',
  var: 'variable',
};

const NAME = String.raw`[_\p{XID_Start}]\p{XID_Continue}*`;
const TOKEN = new RegExp(
  [
    String.raw`^\s*#\s*define\s+(?<macro>${NAME})`,
    String.raw`(?<!\p{XID_Continue})(?<keyword>fn|struct|alias|const|override|let|var)(?:\s*<[^<>]*>\s*|\s+)(?<declared>${NAME})`,
    String.raw`(?<!\p{XID_Continue})(?!default\b)(?<typed>${NAME})(?=\s*:)`,
    '[{}]',
  ].join('|'),
  'gu',
);

/**
 * The names that a file declares, found without the parser: it needs a whole, valid and
 * preprocessed shader, and the text under a cursor is seldom that.
 */
export function declarationsIn(text: string): Declaration[] {
  const found: Declaration[] = [];
  const blanker = new CommentBlanker();
  const scopes: Declaration[][] = [];
  let parameters: Declaration[] = [];
  let owner: string | undefined;

  text.split('\n').forEach((written, index) => {
    const line = index + 1;
    for (const match of blanker.blank(written).matchAll(TOKEN)) {
      const { macro, keyword, declared, typed }: Partial<Record<string, string>> =
        match.groups ?? {};
      const declare = (name: string, kind: DeclarationKind, scope?: Declaration[]) => {
        const column = match.index + match[0].length - name.length + 1;
        const declaration = { name, kind, line, column, lastLine: scope && Infinity };
        found.push(declaration);
        scope?.push(declaration);
      };
      if (macro) declare(macro, 'macro');
      else if (keyword && declared) {
        // Both arms of an #if may open a brace that one line closes. A function starts afresh.
        if (keyword === 'fn' || keyword === 'struct')
          for (const local of scopes.splice(0).flat()) local.lastLine = line - 1;
        if (scopes.length === 0) owner = keyword;
        declare(declared, KINDS[keyword] ?? 'variable', scopes.at(-1));
      } else if (typed) {
        if (owner === 'struct') declare(typed, 'field');
        else if (owner === 'fn' && scopes.length === 0) declare(typed, 'variable', parameters);
      } else if (match[0] === '{') {
        scopes.push(parameters);
        parameters = [];
      } else {
        for (const local of scopes.pop() ?? []) local.lastLine = line;
      }
    }
  });
  return found;
}

export const includesIn = (text: string): string[] =>
  [...text.matchAll(/^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"/gm)].map(([, name]) => name);
