/** How many items two lists share at their starts, and beyond those at their ends. */
function sharedEnds(a: ArrayLike<string>, b: ArrayLike<string>): { head: number; tail: number } {
  const shorter = Math.min(a.length, b.length);
  let head = 0;
  while (head < shorter && a[head] === b[head]) head++;
  let tail = 0;
  while (tail < shorter - head && a[a.length - 1 - tail] === b[b.length - 1 - tail]) tail++;
  return { head, tail };
}

/**
 * The number, from 1, that a line of `before` has in `after`. Nothing where it is gone, or in doubt.
 * `picked` is its text from when it was chosen, since another statement may have been typed onto it.
 */
export function followLine(
  before: string,
  after: string,
  line: number,
  picked: string,
): number | undefined {
  const [old, now] = [before.split('\n'), after.split('\n')];
  const { head, tail } = sharedEnds(old, now);
  if (line <= head) return line;
  if (line > old.length - tail) return line + now.length - old.length;

  const changed = (lines: string[]): string[] =>
    lines.slice(head, lines.length - tail).map((text) => text.trim());
  const [removed, added] = [changed(old), changed(now)];
  const text = old[line - 1].trim();
  const numbers = (lines: string[], test: (other: string) => boolean): number[] =>
    lines.flatMap((other, index) => (test(other) ? [head + index + 1] : []));
  const [was, is] = [removed, added].map((lines) => numbers(lines, (other) => other === text));
  if (was.length === is.length) return is[was.indexOf(line)];
  if (removed.length > 1) return undefined;
  // The line alone was edited, or broken in two.
  const filled = numbers(added, (other) => other !== '');
  if (filled.length <= 1) return filled.at(0);
  const parts = filled.map((number) => now[number - 1].trim());
  if (!text.startsWith(parts[0])) return undefined;
  if (!/[;{}]$|\/\//.test(parts[0])) return filled[0];
  const likeness = parts
    .map((part) => sharedEnds(part, picked.trim()))
    .map((it) => it.head + it.tail);
  return filled[likeness.indexOf(Math.max(...likeness))];
}
