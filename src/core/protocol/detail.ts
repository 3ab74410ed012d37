import type { Limits } from './limits';
import type { Figure } from './result';

/** One row of a run or a diff. `row` indexes `Result.rows`. */
export interface RowAddress {
  runId: string;
  row: number;
}

/** What an element or a cell of the error map holds. In a cell the highest state wins. */
export const ELEMENT_STATE = {
  ignored: 0,
  pass: 1,
  mismatch: 2,
  readsOutput: 3,
  nonFinite: 4,
  unwritten: 5,
} as const;

export type ElementState = keyof typeof ELEMENT_STATE;

export interface StoredValue {
  value: Figure;
  /** Ready to show, and exact for 64-bit integers too. */
  text: string;
  /** Such as `0x3f800000`. Null in a block type, where an element has no bits of its own. */
  bits: string | null;
}

export interface ElementValues {
  /** In C order. */
  flat: number;
  index: number[];
  got: StoredValue;
  ref: StoredValue;
  /** |got − ref|. */
  error: Figure;
  /** In steps of the coarser type. */
  ulp: Figure;
  state: ElementState;
}

export interface ElementDetail extends ElementValues {
  /** The element and up to three on either side in C order. */
  neighbours: ElementValues[];
}

export interface ErrorHistogram {
  /** Compared elements without any error, which a logarithmic axis cannot hold. */
  exact: number;
  /** NaN, infinite and unwritten elements. */
  nonFinite: number;
  /** |got − ref| in [from, to), in powers of two, ascending and without gaps. */
  bins: { from: number; to: number; count: number; mismatches: number }[];
}

export interface RowDetail {
  /** The shape in which both sides were compared. */
  shape: number[];
  got: { dtype: string; shape: readonly number[]; source: string };
  ref: { dtype: string; shape: readonly number[]; source: string };
  /**
   * The error map's size. Element `flat` lies at row ⌊flat / columns⌋ and column flat mod columns.
   * Its rows are the lines along the last axis, unless a long flat tensor is `wrapped`.
   */
  map: { rows: number; columns: number; wrapped: boolean };
  histogram: ErrorHistogram;
  /** The first mismatch in C order. */
  first: ElementDetail | null;
  /** Up to 16 elements that differ, worst first: mismatches before others, then by error. */
  worst: ElementDetail[];
  /** Settings that would each pass alone. Empty where the row passes, or where no limit helps. */
  smallestLimits: Limits[];
}

/** A window on the error map, in elements, and the most cells to divide it into. */
export interface Viewport {
  row: number;
  column: number;
  rows: number;
  columns: number;
  cellRows: number;
  cellColumns: number;
}

/** Cells by row. Each stands for its worst element, so one bad value shows at every zoom. */
export interface ErrorTile {
  /** The viewport as served: clipped to the map, with the real numbers of cells. */
  viewport: Viewport;
  /** The elements that one cell spans. The last cell of an axis may span fewer. */
  rowsPerCell: number;
  columnsPerCell: number;
  /** An `ELEMENT_STATE`. */
  states: Uint8Array;
  /** |got − ref|, and 0 where the state is ignored, non-finite or unwritten. */
  errors: Float64Array;
  /** The flat index of the worst element, for `elementDetail`. */
  worst: Float64Array;
}

export interface DetailApi {
  /** Null for a row that compared no tensors: a missing side, or shapes that differ. */
  rowDetail(address: RowAddress): Promise<RowDetail | null>;
  /** A newer request in the same lane supersedes this one, which then rejects. */
  errorTile(address: RowAddress, viewport: Viewport, lane?: string): Promise<ErrorTile>;
  elementDetail(address: RowAddress, flat: number): Promise<ElementDetail>;
  /** The nearest mismatch after (1) or before (−1) `flat`, wrapping round. Null where none is. */
  nextMismatch(address: RowAddress, flat: number, direction: 1 | -1): Promise<number | null>;
}
