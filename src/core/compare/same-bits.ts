import { DTYPES } from '../dtypes';
import { readBytes } from '../tensor/read';
import { elementCount } from '../tensor/tensor';
import type { Measurement } from './measure';
import { MARK } from './pair';
import { CHUNK_ELEMENTS } from './tiles';
import { noMismatches, type Mismatches } from './totals';

/**
 * Equal values can have different bits: a NaN's payload, or a block with another scale. Gives the
 * elements or blocks of an otherwise exact match whose bytes differ.
 */
export async function changedEncodings({ job, totals }: Measurement): Promise<Mismatches> {
  const { got, ref, marks } = job.pair;
  const { kind, blockElements, blockBytes } = DTYPES[ref.dtype];
  const changed = noMismatches();
  if (got.dtype !== ref.dtype || (kind !== 'block' && totals.sum.nonFiniteRef === 0))
    return changed;
  const total = elementCount(ref.shape);
  for (let start = 0; start < total; start += CHUNK_ELEMENTS) {
    const count = Math.min(CHUNK_ELEMENTS, total - start);
    const [actual, wanted] = [
      await readBytes(got, start, count),
      await readBytes(ref, start, count),
    ];
    for (let at = 0; at < wanted.length; at++) {
      if (actual[at] === wanted[at]) continue;
      const cell = Math.floor(at / blockBytes);
      const flat = start + cell * blockElements;
      at = (cell + 1) * blockBytes - 1;
      const cellMarks = marks?.subarray(flat, flat + blockElements);
      if (cellMarks?.some((mark) => mark !== MARK.compared)) continue;
      changed.count++;
      changed.first = Math.min(changed.first, flat);
      changed.last = flat;
    }
  }
  return changed;
}
