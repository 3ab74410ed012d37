import { MARK } from '../../compare/pair';
import { countText } from '../../protocol/number-text';
import type { MapRegion } from '../../protocol/result';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { scratch } from '../scratch';
import { drawRegion } from './draw';
import { fitRegion, type Fit, type Places } from './fit';
import { regionText } from './text';

export interface Located extends Fit {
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
  const fit = fitRegion(numbers, placesOf(sample, affected, possible));
  if (!fit) return undefined;
  const { shape } = numbers.measurement;
  const caveat =
    sample.windows.isWhole || affected.length === total
      ? ''
      : `, going by a sample of ${countText(possible.length)}`;
  return { ...fit, text: regionText(fit, numbers.axes) + caveat, regions: drawRegion(fit, shape) };
}
