import type { Block } from './tiles';

/** What the rules make of each element of a block, by line. */
export interface Verdicts {
  block: Block;
  /** got − ref, and 0 for an element that has no error to measure. */
  deltas: Float64Array;
  /** An `ELEMENT_STATE`. */
  states: Uint8Array;
  /** The compared elements that are NaN, infinite or unwritten. */
  nonFinite: number;
}

/** The arrays are reused once it returns. */
export type VerdictVisitor = (verdicts: Verdicts) => void;

/** The index in the tensor, in C order, of a block's element `at`. */
export const flatIndexIn = ({ line, column, columns }: Block, whole: Block, at: number): number =>
  (line + Math.floor(at / columns)) * whole.columns + column + (at % columns);
