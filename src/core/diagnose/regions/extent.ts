import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { bandHolds, isRange, membersOf, reachesEnd, type Band } from './band';
import type { Fit } from './fit';
import { volumeOf } from './volume';

/** The consecutive indices that it takes to show even the shortest period. */
const MIN_STRETCH = 8;
/** What a count may differ by, beside chance, since a few wrong values meet their limit. */
const SLACK = 0.02;
/** A count that a sample predicts less closely than this could hide a second region. */
const MAX_SPREAD = 0.04;
const SOLID = 0.95;

/** What a sample shows of a row. The lists are indices into the sample. */
export interface Seen {
  numbers: Numbers;
  sample: Sample;
  affected: Uint32Array;
  possible: Uint32Array;
  /** How many are affected in the whole row, if that is known. */
  total?: number;
}

/** A region's figures in the whole row. */
export interface Extent {
  /** The share of the row that it takes in. */
  share: number;
  /** The share of it that is affected. */
  density: number;
}

/** A window holds only a part of the coordinate, so most of its indices may be unseen. */
const isThin = ({ windows }: Sample, { coordinate }: Band): boolean =>
  coordinate.kind === 'diagonal' || windows.pitch < coordinate.stride * coordinate.size;

/** Lanes of the columns and lanes of C order look alike in lines that all start in one lane. */
function tellsLanesApart({ numbers, sample, affected }: Seen, period: number): boolean {
  const { lineLength, axes } = numbers;
  if (axes.length === 1 || lineLength % period === 0) return true;
  const laneOf = (at: number): number =>
    (Math.floor(sample.flat[at] / lineLength) * lineLength) % period;
  const first = laneOf(affected[0]);
  return affected.some((at) => laneOf(at) !== first);
}

/** Whether the sample covers a band's coordinate closely enough to show it. */
export function canShow(seen: Seen, band: Band): boolean {
  const { sample, affected, total } = seen;
  const { coordinate, period, list } = band;
  if (sample.windows.isWhole) return true;
  if (period && coordinate.kind !== 'diagonal') {
    const { stride } = coordinate;
    if (stride === 1 && !tellsLanesApart(seen, period)) return false;
    const stretch = sample.windows.pitch / stride;
    return !isThin(sample, band) || stretch >= Math.max(MIN_STRETCH, 2 * period);
  }
  if (!isThin(sample, band)) return true;
  // The count of the whole row is what tests the ends of a range.
  return list ? affected.length === total : total !== undefined;
}

/** Where ranges can be off in several ways, their errors may cancel in the count. */
function canCountTest(seen: Seen, { bands, joined }: Fit, density: number): boolean {
  const thin = bands.filter((band) => isThin(seen.sample, band) && !band.period);
  const areEdges = thin.every((band) => band.from === 0 || reachesEnd(band));
  return (
    bands.every((band) => canShow(seen, band)) &&
    (thin.length === 0 || density >= SOLID) &&
    (joined === 'all' || areEdges)
  );
}

/** A range of C order that holds the first mismatch and the last holds them all. */
function spansMismatches({ count, measurement }: Numbers, { bands }: Fit): boolean {
  const { first, last } = measurement.mismatches;
  const [band] = bands;
  const { coordinate } = band;
  if (bands.length > 1 || !isRange(band) || coordinate.kind === 'diagonal') return false;
  const isOutermost = coordinate.size * coordinate.stride === count;
  return isOutermost && bandHolds(band, first) && bandHolds(band, last);
}

/** A density that differs from window to window says nothing of what lies between them. */
function isEven({ sample, affected, possible }: Seen, isMember: Uint8Array, size: number): boolean {
  const { ranges, pitch } = sample.windows;
  const [hits, sizes] = [affected, possible].map((places) => {
    const counts = ranges.map(() => 0);
    for (const at of places) counts[Math.floor(at / pitch)] += isMember[at];
    return counts;
  });
  const density = affected.length / size;
  return sizes.every((count, at) => {
    const byChance = 4 * Math.sqrt(count * density * (1 - density));
    return Math.abs(hits[at] - density * count) <= byChance + SLACK * count + 1;
  });
}

/** Undefined where a region that fits the sample does not agree with the whole row. */
export function extentOf(seen: Seen, fit: Fit): Extent | undefined {
  const { numbers, sample, affected, possible, total } = seen;
  const density = affected.length / fit.size;
  if (sample.windows.isWhole) return { share: fit.size / possible.length, density };
  const volume = volumeOf(fit, numbers.count);
  if (volume === undefined) return undefined;
  const share = volume / numbers.count;
  const isMember = membersOf(fit, sample.flat);
  // The sample's arrays also hold padding after a short window.
  let sampled = 0;
  for (const [index, { count }] of sample.windows.ranges.entries()) {
    const start = index * sample.windows.pitch;
    for (let at = start; at < start + count; at++) sampled += isMember[at];
  }
  const size = (volume * fit.size) / sampled;
  const extent = { share, density: total === undefined ? density : Math.min(1, total / size) };
  if (total !== undefined && (total === affected.length || spansMismatches(numbers, fit)))
    return extent;
  if (!canCountTest(seen, fit, density)) return undefined;
  if (density < 1 && !isEven(seen, isMember, fit.size)) return undefined;
  if (total === undefined) return extent;
  const spread = Math.sqrt((1 - affected.length / sampled) / affected.length);
  const agrees = Math.abs(total / (size * density) - 1) <= SLACK + 2 * spread;
  return total <= volume && spread <= MAX_SPREAD && agrees ? extent : undefined;
}
