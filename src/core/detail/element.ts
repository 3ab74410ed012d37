import type { Measurement } from '../compare';
import { judgedChunks } from '../compare/judged';
import { unravel } from '../compare/shapes';
import { storedValues } from '../compare/stored-value';
import { blocksOfRange } from '../compare/tiles';
import { InputError } from '../errors';
import {
  ELEMENT_STATE,
  type ElementDetail,
  type ElementState,
  type ElementValues,
} from '../protocol/detail';
import { toFigure } from '../protocol/result';
import { elementCount } from '../tensor/tensor';

const NEIGHBOURS = 3;
const STATE_NAMES = Object.keys(ELEMENT_STATE) as ElementState[];

export async function elementDetail(
  measurement: Measurement,
  flat: number,
): Promise<ElementDetail> {
  const { job, shape } = measurement;
  const count = elementCount(shape);
  if (!(Number.isInteger(flat) && flat >= 0 && flat < count)) {
    throw new InputError({ expected: `an element below ${count}`, found: `${flat}` });
  }
  const [start, end] = [Math.max(0, flat - NEIGHBOURS), Math.min(count, flat + NEIGHBOURS + 1)];
  const got = await storedValues(job.pair.got, start, end - start);
  const ref = await storedValues(job.pair.ref, start, end - start);
  const neighbours: ElementValues[] = [];
  for await (const chunk of judgedChunks(measurement, blocksOfRange(job.whole, start, end))) {
    for (let at = 0; at < chunk.length; at++) {
      const place = chunk.flatIndex(at);
      const state = STATE_NAMES[chunk.states[at]];
      const isMeasured = state !== 'ignored' && state !== 'unwritten';
      const hasError =
        isMeasured && Number.isFinite(chunk.got[at]) && Number.isFinite(chunk.ref[at]);
      neighbours[place - start] = {
        flat: place,
        index: unravel(place, shape),
        got: got[place - start],
        ref: ref[place - start],
        error: toFigure(hasError ? Math.abs(chunk.deltas[at]) : NaN),
        ulp: toFigure(hasError ? chunk.ulps[at] : NaN),
        state,
      };
    }
  }
  return { ...neighbours[flat - start], neighbours };
}

/** The first mismatch and the worst one, which cost no further pass over the tensors. */
export async function firstAndWorst(
  measurement: Measurement,
): Promise<{ first: ElementDetail | null; worst: ElementDetail | null }> {
  const { mismatches, totals } = measurement;
  const peak = mismatches.worst.error > 0 ? mismatches.worst : totals.largestError;
  return {
    first: mismatches.count > 0 ? await elementDetail(measurement, mismatches.first) : null,
    worst: peak.error > 0 ? await elementDetail(measurement, peak.at) : null,
  };
}
