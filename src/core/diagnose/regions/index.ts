import { MARK } from '../../compare/pair';
import { countText } from '../../protocol/number-text';
import type { MapRegion } from '../../protocol/result';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { scratch } from '../scratch';
import { drawRegion } from './draw';
import { canShow, extentOf, type Extent } from './extent';
import { fitRegions, type Fit, type Places } from './fit';
import { isMeaningful } from './meaning';
import { regionText } from './text';

export interface Located extends Fit, Extent {
  text: string;
  regions: MapRegion[];
}

/** Both lists rise, and the first is a part of the second. */
function placesOf({ flat }: Sample, affected: Uint32Array, possible: Uint32Array): Places {
  const all = scratch(Float64Array, 2 * possible.length);
  const [hit, spared] = [possible.length, possible.length + affected.length];
  for (let at = 0, hits = 0; at < possible.length; at++) {
    const isHit = hits < affected.length && affected[hits] === possible[at];
    all[isHit ? hit + hits++ : spared + at - hits] = all[at] = flat[possible[at]];
  }
  return {
    possible: all.subarray(0, hit),
    affected: all.subarray(hit, spared),
    spared: all.subarray(spared),
  };
}

/** Where some of a sample's elements lie. `total` is their number in the whole row, if it is known. */
export function locate(
  numbers: Numbers,
  sample: Sample,
  affected: Uint32Array,
  total?: number,
  possible = sample.where((at) => sample.marks[at] !== MARK.ignored),
): Located | undefined {
  if (affected.length === 0 || affected.length === possible.length) return undefined;
  const seen = { numbers, sample, affected, possible, total };
  const places = placesOf(sample, affected, possible);
  for (const fit of fitRegions(numbers, places, (band) => canShow(seen, band))) {
    const extent = extentOf(seen, fit);
    if (!extent || !isMeaningful(fit, extent)) continue;
    const caveat =
      sample.windows.isWhole || affected.length === total
        ? ''
        : `, going by a sample of ${countText(possible.length)}`;
    return {
      ...fit,
      ...extent,
      text: regionText(fit, numbers.axes) + caveat,
      regions: drawRegion(fit, numbers.measurement.shape),
    };
  }
  return undefined;
}

/** How many finite values of the whole row are wrong. Where only a sum fails, that is not known. */
export function wrongCount({ measurement: { mismatches, totals } }: Numbers): number | undefined {
  const { nonFinite, unwritten, readsOutput, missingNan } = totals.sum;
  const count = mismatches.count - nonFinite - unwritten - readsOutput - missingNan;
  return count > 0 ? count : undefined;
}
