import { countOf } from '../protocol/number-text';
import type { Finding } from '../protocol/result';

const MOST = 1 << 20;
const LEAST = 1 << 12;
/** Each takes a millisecond or two, however small it is. */
const MAX_ROWS = 300;

/**
 * The elements that one test may look at, by failing row. `leading` rows get the most, and the
 * others share as much. Those too far down the list get nothing, which the note says.
 */
export function rowBudgets<Row>(
  failing: readonly Row[],
  leading: readonly Row[],
): { budgets: Map<Row, number>; notes: Finding[] } {
  const others = failing.filter((row) => !leading.includes(row));
  const share = Math.max(LEAST, Math.floor(MOST / others.length));
  const budgets = new Map([
    ...leading.map((row) => [row, MOST] as const),
    ...others.slice(0, MAX_ROWS).map((row) => [row, share] as const),
  ]);
  const skipped = others.length - MAX_ROWS;
  const message = `No causes were sought for ${countOf(skipped, 'further failing row')}.`;
  return { budgets, notes: skipped > 0 ? [{ kind: 'note', message }] : [] };
}
