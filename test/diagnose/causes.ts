import { assess } from '../../src/core/compare';
import { diagnose } from '../../src/core/diagnose';
import { limitsAsFlags } from '../../src/core/protocol/limits-text';
import { pairOf } from '../compare/tensors';

export async function diagnosePair(pair, budget = 1 << 20, more = {}) {
  const assessment = await assess(pair);
  if (assessment.comparison.verdict !== 'fail') throw new Error('The row does not fail.');
  const cached = (other) => (other === pair ? Promise.resolve(assessment) : assess(other));
  return diagnose({ pair, assess: cached, spell: limitsAsFlags, budget, ...more });
}

/** The findings on a failing pair of value lists. */
export const causes = (got, ref, { budget, ...options } = {}) =>
  diagnosePair(pairOf(got, ref, options), budget);

export const kinds = async (...args) => (await causes(...args)).map(({ kind }) => kind);

/** The elements of an error map that regions cover. */
export function covered(regions, columns) {
  const flats = new Set();
  for (const { row, column, rows, columns: width, period = Infinity } of regions) {
    for (let start = column; start < columns; start += period) {
      for (let at = 0; at < rows * width; at++) {
        const across = start + (at % width);
        if (across < columns) flats.add((row + Math.floor(at / width)) * columns + across);
      }
    }
  }
  return [...flats].sort((a, b) => a - b);
}
