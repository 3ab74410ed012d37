const MOST = 1 << 20;
const LEAST = 1 << 12;

/** The elements that one test may look at, by failing row. `leading` rows get the most, and the others share as much. */
export function rowBudgets<Row>(
  failing: readonly Row[],
  leading: readonly Row[],
): Map<Row, number> {
  const others = failing.filter((row) => !leading.includes(row)).length;
  const share = Math.max(LEAST, Math.floor(MOST / others));
  return new Map(failing.map((row) => [row, leading.includes(row) ? MOST : share]));
}
