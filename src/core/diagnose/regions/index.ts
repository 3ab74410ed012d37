import { MARK } from '../../compare/pair';
import { countText } from '../../protocol/number-text';
import type { MapRegion } from '../../protocol/result';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { drawRegion } from './draw';
import { fitRegion, type Fit } from './fit';
import { regionText } from './text';

export interface Located extends Fit {
  text: string;
  regions: MapRegion[];
}

/** Where some of a sample's elements lie. `total` is their number in the whole row, if it is known. */
export function locate(
  numbers: Numbers,
  sample: Sample,
  affected: Uint32Array,
  total?: number,
  possible = sample.where((at) => sample.marks[at] !== MARK.ignored),
): Located | undefined {
  const flatOf = (places: Uint32Array): Float64Array => {
    const flats = new Float64Array(places.length);
    for (let at = 0; at < flats.length; at++) flats[at] = sample.flat[places[at]];
    return flats;
  };
  const fit = fitRegion(numbers, { affected: flatOf(affected), possible: flatOf(possible) });
  if (!fit) return undefined;
  const { shape } = numbers.measurement;
  const caveat =
    sample.windows.isWhole || affected.length === total
      ? ''
      : `, going by a sample of ${countText(possible.length)}`;
  return { ...fit, text: regionText(fit, numbers.axes) + caveat, regions: drawRegion(fit, shape) };
}
