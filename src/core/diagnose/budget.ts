import type { Pair } from '../compare/pair';
import { elementCount } from '../tensor/tensor';
import { Precedents } from './precedents';

const MOST = 1 << 20;
const LEAST = 1 << 10;
/** Up to this many rows each get a search of their own. */
const SHORT_TABLE = 16;

/** What the diagnosis of one row may spend. */
export interface Allowance {
  /** The most elements that one test may look at. */
  budget: number;
  /** Shared by the rows of a long table. */
  precedents?: Precedents;
}

/** The largest budget with which rows of these sizes look at no more than `total` elements. */
function fairShare(sizes: readonly number[], total: number): number {
  let left = total;
  for (const [at, size] of sizes.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (sizes.length - at));
    if (size > share) return share;
    left -= size;
  }
  return total;
}

/** By failing row. `leading` rows get the most, and the others share as much. */
export function rowAllowances<Row>(
  failing: readonly Row[],
  leading: readonly Row[],
  pairOf: (row: Row) => Pair | undefined,
): Map<Row, Allowance> {
  const sizes = failing
    .filter((row) => !leading.includes(row))
    .map((row) => elementCount(pairOf(row)?.ref.shape ?? [0]));
  const isLong = sizes.length > SHORT_TABLE;
  // Each row takes some time whatever its budget, so a long table of large rows has less to spend.
  const most = isLong && fairShare(sizes, MOST) < MOST ? MOST / 2 : MOST;
  const share = {
    budget: Math.max(LEAST, fairShare(sizes, most)),
    precedents: isLong ? new Precedents() : undefined,
  };
  return new Map(failing.map((row) => [row, leading.includes(row) ? { budget: most } : share]));
}
