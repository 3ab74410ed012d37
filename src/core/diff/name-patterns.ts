import { InputError } from '../errors';

/** What each `*` stands for, or undefined where the name does not fit. It never backtracks. */
export function matchName(pattern: string, name: string): string[] | undefined {
  const [head, ...rest] = pattern.split('*');
  const tail = rest.pop();
  if (tail === undefined) return name === pattern ? [] : undefined;
  const end = name.length - tail.length;
  if (!name.startsWith(head) || !name.endsWith(tail) || end < head.length) return undefined;
  const filled: string[] = [];
  let at = head.length;
  for (const piece of rest) {
    const found = name.indexOf(piece, at);
    if (found < 0 || found + piece.length > end) return undefined;
    filled.push(name.slice(at, found));
    at = found + piece.length;
  }
  return [...filled, name.slice(at, end)];
}

export interface Renaming {
  from: string;
  apply(name: string): string | undefined;
}

/** Reads `GOT=REF`. */
export function parseRenaming(text: string): Renaming {
  const sides = text.split('=');
  const [from, to] = sides;
  if (sides.length !== 2 || sides.includes('') || from.split('*').length < to.split('*').length) {
    throw new InputError({
      place: 'map',
      expected: 'GOT=REF, with a * on the left for each * on the right',
      found: `"${text}"`,
      remedy: 'For example: blk.*.attn=layers.*.self_attn',
    });
  }
  return {
    from,
    apply(name) {
      const filled = matchName(from, name);
      return filled && to.replaceAll('*', () => filled.shift() ?? '');
    },
  };
}
