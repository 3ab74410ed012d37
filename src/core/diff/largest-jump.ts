import type { DiffResult, DiffRow } from '../protocol/diff';
import type { Figure } from '../protocol/result';
import { whyUnmeasured } from '../report/unmeasured';

export interface Jump {
  row: number;
  tensor: string;
  from: number;
  to: Figure;
}

/** Several, so that a weight or an input that is equal on both sides starts no false jump. */
const ROWS_BEHIND = 4;
const MIN_FACTOR = 2;
/** Below f32 rounding, and below a tenth of a row's limit, errors differ by chance. */
const ROUNDING = 1e-7;

/** Where drift alone turns most rows red, the fault is where the error leaps. */
export function largestJump(rows: readonly DiffRow[]): DiffResult['largestJump'] {
  const behind: number[] = [];
  let largest: DiffResult['largestJump'] = null;
  for (const [row, { relL1, tensor, verdict, limit }] of rows.entries()) {
    if (typeof relL1 !== 'number' || verdict === 'vacuous') continue;
    if (behind.length > 0 && verdict === 'fail') {
      const from = Math.max(...behind.slice(-ROWS_BEHIND));
      const factor = relL1 / Math.max(from, ROUNDING, (limit.relL1 ?? 0) / 10);
      if (factor >= MIN_FACTOR && factor > (largest?.factor ?? 0)) {
        largest = { row, tensor, from, to: relL1, factor };
      }
    }
    if (relL1 > 0 || behind.length === 0) behind.push(relL1);
  }
  return largest;
}

/** The first failing row whose error is NaN or infinite behind one that is finite. No factor measures that. */
export function jumpToNonFinite(rows: readonly DiffRow[]): Jump | null {
  let from: number | undefined;
  for (const [row, each] of rows.entries()) {
    const { relL1, tensor, verdict } = each;
    if (typeof relL1 === 'number') from = relL1;
    else if (from !== undefined && verdict === 'fail' && !whyUnmeasured(each))
      return { row, tensor, from, to: relL1 };
  }
  return null;
}
