import type { Limits } from '../protocol/limits';
import type { Tensor } from '../tensor/tensor';

/** What is known of one element of `got` before its value is looked at. */
export const MARK = {
  compared: 0,
  /** Enters no sum or count. */
  ignored: 1,
  /** Still holds the poison. Counts in `unwritten` and in `mismatches`. */
  unwritten: 2,
  /** Changes with the poison. Counts in `mismatches`, whatever its value. */
  readsOutput: 3,
  /** Must be NaN, whatever the reference holds, and is then left out of the figures. */
  expectNan: 4,
} as const;

/** Everything that decides one row. */
export interface Pair {
  got: Tensor;
  ref: Tensor;
  limits: Limits;
  /** One `MARK` per element of `got`, in C order. */
  marks?: Uint8Array;
  /** Stands in for |ref| wherever an error is made relative, for sums that cancel. */
  magnitude?: Tensor;
  /** Both sides come from one file and name, or from one shader with the same inputs. */
  sameSource?: boolean;
}
