const MARKS = /'[^']*'|"[^"]*"|<<|>>|[<>=!]=|&&|\|\||[<>()[\],?:&|^]/g;
const COMPARISON = /^([<>]=?|[=!]=)$/;
/** These bind more loosely than a comparison, and so end its operand. */
const SEPARATOR = /^(&&|\|\||[)\],?:&|^])$/;

interface Run {
  start: number;
  comparisons: { operator: string; index: number }[];
}

function joined(text: string, { start, comparisons }: Run, end: number): string {
  return comparisons
    .map((_, at) => {
      const before = at > 0 ? comparisons[at - 1] : undefined;
      const from = before ? before.index + before.operator.length : start;
      return text.slice(from, comparisons.at(at + 1)?.index ?? end).trim();
    })
    .join(' && ');
}

/**
 * The first chain such as `a < b < c` in an expression, as `a < b && b < c`. It reads the text,
 * since the parser's tree does not tell a chain from `(a < b) == c`.
 */
export function unchained(text: string): string | undefined {
  const outer: Run[] = [];
  let run: Run = { start: 0, comparisons: [] };
  for (const { 0: mark, index } of text.matchAll(MARKS)) {
    const next: Run = { start: index + mark.length, comparisons: [] };
    if (COMPARISON.test(mark)) run.comparisons.push({ operator: mark, index });
    else if (mark === '(' || mark === '[') {
      outer.push(run);
      run = next;
    } else if (SEPARATOR.test(mark)) {
      if (run.comparisons.length > 1) return joined(text, run, index);
      run = mark === ')' || mark === ']' ? (outer.pop() ?? next) : next;
    }
  }
  return run.comparisons.length > 1 ? joined(text, run, text.length) : undefined;
}
