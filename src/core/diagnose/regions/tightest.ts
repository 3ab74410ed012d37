import { scratch } from '../scratch';
import { indicesIn, type Band, type Coordinate, type Run } from './band';

/** Lanes recur with a period of 3, or of a power of two up to this. */
const MAX_PERIOD = 1024;
const MAX_SHARE = 0.99;
/** A longer list is no help to a reader. */
const MAX_RUNS = 6;
const MAX_LIST_SPAN = 1 << 20;

type Lanes = Run & { period: number };

/** The shortest run that holds every lane that is hit. It may wrap round. */
function shortestRun(isHit: Uint8Array, period: number): Lanes {
  let from = 0;
  let widestGap = 0;
  let previous = isHit.lastIndexOf(1, period - 1) - period;
  for (let lane = 0; lane < period; lane++) {
    if (isHit[lane] === 0) continue;
    if (lane - previous - 1 > widestGap) {
      from = lane;
      widestGap = lane - previous - 1;
    }
    previous = lane;
  }
  return { from, length: period - widestGap, period };
}

const isHit = new Uint8Array(MAX_PERIOD);

/** From the longest period down. */
function runsOfPowers(indices: Float64Array, longest: number): Lanes[] {
  const runs: Lanes[] = [];
  let period = Math.min(MAX_PERIOD, 2 ** Math.floor(Math.log2(longest))) | 0;
  isHit.fill(0);
  for (let at = 0; at < indices.length; at++) isHit[indices[at] & (period - 1)] = 1;
  // Once every lane is hit, so is every lane of half the period.
  while (period >= 2 && runs.at(-1)?.length !== 2 * period) {
    runs.push(shortestRun(isHit, period));
    period >>= 1;
    for (let lane = 0; lane < period; lane++) isHit[lane] |= isHit[lane + period];
  }
  return runs;
}

function runOfThirds(indices: Float64Array): Lanes {
  isHit.fill(0, 0, 3);
  for (let at = 0; at < indices.length && isHit[0] + isHit[1] + isHit[2] < 3; at++)
    isHit[(indices[at] - 3 * Math.floor(indices[at] / 3)) | 0] = 1;
  return shortestRun(isHit, 3);
}

/** The range or the short list of the indices that hold 1, where the first stands for `offset`. */
export function bandOfChosen(
  coordinate: Coordinate,
  isChosen: Uint8Array,
  offset: number,
): Band | undefined {
  const list: Run[] = [];
  let end = 0;
  for (let start = isChosen.indexOf(1); start >= 0; start = isChosen.indexOf(1, end)) {
    if (list.length === MAX_RUNS) return undefined;
    end = isChosen.indexOf(0, start);
    if (end < 0) end = isChosen.length;
    list.push({ from: offset + start, length: end - start });
  }
  if (list.length === 0) return undefined;
  const { from } = list[0];
  return { coordinate, from, length: offset + end - from, ...(list.length > 1 && { list }) };
}

function listsOf({ coordinate, from, length }: Band, indices: Float64Array): Band[] {
  if (coordinate.kind !== 'axis' || length > MAX_LIST_SPAN) return [];
  const isChosen = scratch(Uint8Array, length);
  for (let at = 0; at < indices.length; at++) isChosen[indices[at] - from] = 1;
  const band = bandOfChosen(coordinate, isChosen, from);
  return band?.list ? [band] : [];
}

/** The tightest range, list and lanes along a coordinate that hold all of the places. */
export function tightestBands(coordinate: Coordinate, places: Float64Array): Band[] {
  const indices = indicesIn(coordinate, places);
  let low = Infinity;
  let high = -1;
  for (let at = 0; at < indices.length; at++) {
    if (indices[at] < low) low = indices[at];
    if (indices[at] > high) high = indices[at];
  }
  const range = { coordinate, from: low, length: high - low + 1 };
  const bands: Band[] = range.length < coordinate.size ? [range] : [];
  if (coordinate.kind === 'diagonal' || high - low < 2) return bands;
  bands.push(...listsOf(range, indices));
  // Any two places are some period apart, so lanes must occur three times.
  const longest = (high - low) / 2;
  const runs = runsOfPowers(indices, longest).concat(longest < 3 ? [] : runOfThirds(indices));
  let narrowest = MAX_SHARE;
  for (const { from, length, period } of runs.sort((a, b) => a.period - b.period)) {
    if (length / period >= narrowest) continue;
    narrowest = length / period;
    bands.push({ coordinate, from, length, period });
  }
  return bands;
}
