import { Precedents } from './precedents';

const MOST = 1 << 20;
const LEAST = 1 << 10;
/** Up to this many rows each get a search of their own. */
const SEARCHED_ROWS = 128;

/** What the diagnosis of one row may spend. */
export interface Allowance {
  /** The most elements that one test may look at. */
  budget: number;
  /** Shared by the rows of a long table. */
  precedents?: Precedents;
}

/** By failing row. `leading` rows get the most, and the others share as much. */
export function rowAllowances<Row>(
  failing: readonly Row[],
  leading: readonly Row[],
): Map<Row, Allowance> {
  const others = failing.filter((row) => !leading.includes(row)).length;
  const share = {
    budget: Math.max(LEAST, Math.floor(MOST / others)),
    precedents: others > SEARCHED_ROWS ? new Precedents() : undefined,
  };
  return new Map(failing.map((row) => [row, leading.includes(row) ? { budget: MOST } : share]));
}
