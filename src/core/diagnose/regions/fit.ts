import type { Numbers } from '../numbers';
import { scratch } from '../scratch';
import { countIn, indicesIn, membersOf, placesInside } from './band';
import type { Band, Coordinate, Region } from './band';
import { tightestBands } from './tightest';

const MAX_BANDS = 3;
/**
 * The bits that a band must save beyond those that state it, or chance could have made it. Less
 * will do for one that is `solid`: full of affected places, and no more than half of all.
 */
const MIN_SAVING = { solid: 3, loose: 12 };
/** An edge is an index where at least this share of the values is affected. */
const EDGE_DENSITY = 0.75;
/** A region that is this full needs no border to replace it. */
const SOLID_ENOUGH = 0.95;
const MAX_EDGE_AXIS = 1 << 20;

/** Flat indices: those that are affected, among those that could have been. */
export interface Places {
  affected: Float64Array;
  possible: Float64Array;
  /** The possible ones that are not affected. */
  spared: Float64Array;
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
  if (period) return 5 + boundBits(from, period) + boundBits((from + length) % period, period);
  if (coordinate.kind === 'diagonal') {
    const bounds = [from, from + length].filter((bound) => bound > 0 && bound < coordinate.size);
    const distances = bounds.map((bound) => Math.abs(bound - coordinate.rows.size + 0.5) + 0.5);
    return distances.reduce((bits, distance) => bits + 2 + 2 * Math.log2(distance), 4);
  }
  const start = boundBits(from, coordinate.size);
  const end = Math.min(boundBits(from + length, coordinate.size), 1 + 2 * Math.log2(length));
  return (coordinate.kind === 'flat' ? 2 : 0) + start + end;
}

/** Adds the band that saves most, for as long as one saves enough. */
function intersection(tightest: Band[], { affected, possible, spared }: Places): Fit {
  const fit: Fit = { bands: [], joined: 'all', size: possible.length, saving: 0 };
  let candidates = tightest;
  // Every candidate holds all affected places, so only the others need counting.
  let inside = spared;
  while (fit.bands.length < MAX_BANDS && fit.size > affected.length && candidates.length > 0) {
    const last = fit.bands.at(-1);
    if (last) inside = placesInside(last, inside);
    const indices = new Map<Coordinate, Float64Array>();
    const rated = candidates.map((band) => {
      const along = indices.get(band.coordinate) ?? indicesIn(band.coordinate, inside);
      indices.set(band.coordinate, along);
      const size = affected.length + countIn(band, along);
      const gain = placeBits(affected.length, fit.size) - placeBits(affected.length, size);
      return { band, size, saving: gain - statingBits(band) };
    });
    const worthy = rated
      .filter(({ size, saving }) => {
        const isSolid = size === affected.length && size <= fit.size / 2;
        return saving >= (isSolid ? MIN_SAVING.solid : MIN_SAVING.loose);
      })
      .sort((a, b) => b.saving - a.saving);
    if (worthy.length === 0) break;
    const [best, ...rest] = worthy;
    candidates = rest.map(({ band }) => band);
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
    const counts = scratch(Uint32Array, size);
    for (const index of indicesIn(coordinate, places)) counts[index]++;
    return counts;
  });
  const isInner = (total: number, index: number): boolean => hits[index] < EDGE_DENSITY * total;
  const [first, last] = [totals.findIndex(isInner), totals.findLastIndex(isInner)];
  if (first < 0) return [];
  const lead = hits.subarray(0, first).findLastIndex((count) => count > 0) + 1;
  const gap = hits.subarray(last + 1).findIndex((count) => count > 0);
  const from = gap < 0 ? size : last + 1 + gap;
  return [
    { coordinate, from: 0, length: lead },
    { coordinate, from, length: size - from },
  ].filter(({ length }) => length > 0);
}

/** The last tiles of both axes of a matrix, or the border of an image. */
function border(coordinates: Coordinate[], places: Places): Fit | undefined {
  const region: Region = {
    bands: coordinates.flatMap((coordinate) => edgesOf(coordinate, places)),
    joined: 'any',
  };
  if (region.bands.length < 2 || membersOf(region, places.affected).includes(0)) return undefined;
  const count = places.affected.length;
  const size = membersOf(region, places.possible).reduce((sum, isMember) => sum + isMember, 0);
  const gain = placeBits(count, places.possible.length) - placeBits(count, size);
  const saving = region.bands.reduce((bits, band) => bits - statingBits(band), gain);
  return saving >= MIN_SAVING.loose ? { ...region, size, saving } : undefined;
}

/** The region that says most briefly where the affected places are, if any is briefer than a list. */
export function fitRegion(numbers: Numbers, places: Places): Fit | undefined {
  const { affected, possible } = places;
  const coordinates = coordinatesOf(numbers);
  const tightest = coordinates.flatMap((coordinate) => tightestBands(coordinate, affected));
  let box = intersection(tightest, places);
  // The tightest range of C order wins the first round, even where two axes say it better.
  if (box.bands.length > 1 && box.bands.some(({ coordinate }) => coordinate.kind !== 'axis')) {
    const byAxes = intersection(
      tightest.filter(({ coordinate }) => coordinate.kind === 'axis'),
      places,
    );
    if (byAxes.size <= box.size || byAxes.saving >= box.saving) box = byAxes;
  }
  const mayBeBorder =
    affected.length < Math.min(EDGE_DENSITY * possible.length, SOLID_ENOUGH * box.size);
  const edges = mayBeBorder ? border(coordinates, places) : undefined;
  if (edges && edges.saving > box.saving) return edges;
  return box.bands.length > 0 ? box : undefined;
}
