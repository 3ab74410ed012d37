import { indicesIn, type Band, type Coordinate } from './band';

/** Lanes recur with a period of 3, or of a power of two up to this. */
const MAX_PERIOD = 1024;
const MAX_SHARE = 0.99;

type Lanes = Required<Omit<Band, 'coordinate'>>;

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

/** From the longest period down, and none that is longer than `span`: such lanes never recur. */
function runsOfPowers(indices: Float64Array, span: number): Lanes[] {
  const runs: Lanes[] = [];
  let period = Math.min(MAX_PERIOD, 2 ** Math.floor(Math.log2(span))) | 0;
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

/** The tightest range along a coordinate, and the tightest lanes, that hold all of the places. */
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
  const runs = runsOfPowers(indices, high - low).concat(high - low < 3 ? [] : runOfThirds(indices));
  let narrowest = MAX_SHARE;
  for (const { from, length, period } of runs.sort((a, b) => a.period - b.period)) {
    if (length / period >= narrowest) continue;
    narrowest = length / period;
    bands.push({ coordinate, from, length, period });
  }
  return bands;
}
