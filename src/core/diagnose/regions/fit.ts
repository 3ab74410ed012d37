import type { Numbers } from '../numbers';
import { bandHolds, indexIn, regionHolds, type Band, type Coordinate, type Region } from './band';

const PERIODS = [2, 3, 4, 8, 16, 32, 64, 128, 256, 512, 1024];
const COMMON_MULTIPLE = 3072;
const MAX_BANDS = 3;
/**
 * The bits that a band must save beyond those that state it, or chance could have made it. Less
 * will do for one that is `solid`: full of affected places, and no more than half of all.
 */
const MIN_SAVING = { solid: 3, loose: 12 };
/** An edge is an index where at least this share of the values is affected. */
const EDGE_DENSITY = 0.75;
const MAX_EDGE_AXIS = 1 << 20;

/** Flat indices: those that are affected, among those that could have been. */
export interface Places {
  affected: Float64Array;
  possible: Float64Array;
}

export interface Fit extends Region {
  /** The possible places that lie in the region. */
  size: number;
  saving: number;
}

function coordinatesOf({ axes, count }: Numbers): Coordinate[] {
  const along = axes.map((axis): Coordinate => ({ kind: 'axis', ...axis }));
  if (axes.length < 2) return along;
  const [rows, columns] = axes.slice(-2);
  return [
    ...along,
    { kind: 'flat', number: -1, size: count, stride: 1 },
    { kind: 'diagonal', size: rows.size + columns.size - 1, rows, columns },
  ];
}

/** The bits that it takes to say which `affected` of `size` places those are. */
function placeBits(affected: number, size: number): number {
  if (affected >= size) return 0;
  const share = affected / size;
  const entropy = -affected * Math.log2(share) - (size - affected) * Math.log2(1 - share);
  return Math.max(0, entropy - Math.log2(2 * Math.PI * affected * (1 - share)) / 2);
}

/** A bound is cheap at an end of its axis, near one, or on a tile's edge. */
function boundBits(bound: number, size: number): number {
  const distance = Math.min(bound, size - bound);
  if (distance === 0) return 0;
  const alignment = 2 ** Math.min(31 - Math.clz32(bound & -bound), 10);
  return 1 + Math.min(2 * Math.log2(distance), Math.log2(size / alignment));
}

function statingBits({ coordinate, from, length, period }: Band): number {
  if (period) return 3 + boundBits(from, period) + boundBits((from + length) % period, period);
  if (coordinate.kind === 'diagonal') {
    const bounds = [from, from + length].filter((bound) => bound > 0 && bound < coordinate.size);
    const distances = bounds.map((bound) => Math.abs(bound - coordinate.rows.size + 0.5) + 0.5);
    return distances.reduce((bits, distance) => bits + 2 + 2 * Math.log2(distance), 4);
  }
  const start = boundBits(from, coordinate.size);
  const end = Math.min(boundBits(from + length, coordinate.size), 1 + 2 * Math.log2(length));
  return (coordinate.kind === 'flat' ? 2 : 0) + start + end;
}

/** The shortest run of lanes, which may wrap round, that holds all that are taken. */
function lanesOf(taken: Uint8Array, period: number): { from: number; length: number } {
  const lanes = new Uint8Array(period);
  for (let at = 0; at < taken.length; at++) lanes[at % period] |= taken[at];
  let [from, widestGap, gap] = [0, 0, 0];
  for (let at = 0; at < 2 * period; at++) {
    if (lanes[at % period] > 0 && gap > widestGap) [from, widestGap] = [at % period, gap];
    gap = lanes[at % period] > 0 ? 0 : gap + 1;
  }
  return { from, length: period - widestGap };
}

/** The tightest range, and the tightest lanes of each period, that hold every affected place. */
function bandsAlong(coordinate: Coordinate, affected: Float64Array): Band[] {
  const taken = new Uint8Array(Math.min(COMMON_MULTIPLE, coordinate.size));
  let [low, high] = [Infinity, -1];
  for (const flat of affected) {
    const index = indexIn(coordinate, flat);
    if (index < low) low = index;
    if (index > high) high = index;
    taken[index % COMMON_MULTIPLE] = 1;
  }
  const bands: Band[] = [];
  if (high - low + 1 < coordinate.size)
    bands.push({ coordinate, from: low, length: high - low + 1 });
  let narrowest = 0.99;
  for (const period of coordinate.kind === 'diagonal' ? [] : PERIODS) {
    const lanes = lanesOf(taken, period);
    // Lanes that never recur are a range.
    if (high - low < period || lanes.length / period >= narrowest) continue;
    narrowest = lanes.length / period;
    bands.push({ coordinate, ...lanes, period });
  }
  return bands;
}

function countIn(places: Float64Array, holds: (flat: number) => boolean): number {
  let count = 0;
  for (const flat of places) if (holds(flat)) count++;
  return count;
}

/** Adds the band that saves most, for as long as one saves enough. */
function intersection(coordinates: Coordinate[], { affected, possible }: Places): Fit {
  const fit: Fit = { bands: [], joined: 'all', size: possible.length, saving: 0 };
  let candidates = coordinates.flatMap((coordinate) => bandsAlong(coordinate, affected));
  let inside = possible;
  while (fit.bands.length < MAX_BANDS && fit.size > affected.length) {
    const rated = candidates
      .map((band) => {
        const size = countIn(inside, (flat) => bandHolds(band, flat));
        const gain = placeBits(affected.length, fit.size) - placeBits(affected.length, size);
        return { band, size, saving: gain - statingBits(band) };
      })
      .filter(({ size, saving }) => {
        const isSolid = size === affected.length && size <= fit.size / 2;
        return saving >= (isSolid ? MIN_SAVING.solid : MIN_SAVING.loose);
      })
      .sort((a, b) => b.saving - a.saving);
    if (rated.length === 0) break;
    const [best, ...others] = rated;
    candidates = others.map(({ band }) => band);
    if (candidates.length > 0) inside = inside.filter((flat) => bandHolds(best.band, flat));
    fit.bands.push(best.band);
    fit.size = best.size;
    fit.saving += best.saving;
  }
  return fit;
}

function edgesOf(coordinate: Coordinate, { affected, possible }: Places): Band[] {
  const { size } = coordinate;
  if (coordinate.kind !== 'axis' || size > MAX_EDGE_AXIS) return [];
  const [hits, totals] = [affected, possible].map((places) => {
    const counts = new Uint32Array(size);
    for (const flat of places) counts[indexIn(coordinate, flat)]++;
    return counts;
  });
  const isInner = (total: number, index: number): boolean => hits[index] < EDGE_DENSITY * total;
  const [first, last] = [totals.findIndex(isInner), totals.findLastIndex(isInner)];
  if (first < 0) return [];
  const lead = hits.subarray(0, first).findLastIndex((count) => count > 0) + 1;
  const from = hits.findIndex((count, index) => index > last && count > 0);
  return [
    { coordinate, from: 0, length: lead },
    { coordinate, from, length: from < 0 ? 0 : size - from },
  ].filter(({ length }) => length > 0);
}

/** The last tiles of both axes of a matrix, or the border of an image. */
function border(coordinates: Coordinate[], places: Places): Fit | undefined {
  const region: Region = {
    bands: coordinates.flatMap((coordinate) => edgesOf(coordinate, places)),
    joined: 'any',
  };
  const holds = (flat: number): boolean => regionHolds(region, flat);
  if (region.bands.length < 2 || !places.affected.every(holds)) return undefined;
  const [count, size] = [places.affected.length, countIn(places.possible, holds)];
  const gain = placeBits(count, places.possible.length) - placeBits(count, size);
  const saving = region.bands.reduce((bits, band) => bits - statingBits(band), gain);
  return saving >= MIN_SAVING.loose ? { ...region, size, saving } : undefined;
}

/** The region that says most briefly where the affected places are, if any is briefer than a list. */
export function fitRegion(numbers: Numbers, places: Places): Fit | undefined {
  const { affected, possible } = places;
  if (affected.length === 0 || affected.length === possible.length) return undefined;
  const coordinates = coordinatesOf(numbers);
  let box = intersection(coordinates, places);
  // The tightest range of C order wins the first round, even where two axes say it better.
  if (box.bands.length > 1 && box.bands.some(({ coordinate }) => coordinate.kind !== 'axis')) {
    const byAxes = intersection(
      coordinates.filter(({ kind }) => kind === 'axis'),
      places,
    );
    if (byAxes.size <= box.size || byAxes.saving >= box.saving) box = byAxes;
  }
  const edges = box.size > affected.length ? border(coordinates, places) : undefined;
  if (edges && edges.saving > box.saving) return edges;
  return box.bands.length > 0 ? box : undefined;
}
