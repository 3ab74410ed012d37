const MOST = 1 << 20;
const LEAST = 1 << 12;
const SHARED = 1 << 20;

/** The elements that one test may look at. Rows that are not `isLeading` share a fixed amount. */
export const rowBudget = (failingRows: number, isLeading: boolean): number =>
  isLeading ? MOST : Math.min(MOST, Math.max(LEAST, Math.floor(SHARED / failingRows)));
