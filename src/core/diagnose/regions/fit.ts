import type { Numbers } from '../numbers';
import { scratch } from '../scratch';
import { countIn, indicesIn, isOnAxis, membersOf, placesInside } from './band';
import type { Band, Coordinate, Region } from './band';
import { bandOfChosen, tightestBands } from './tightest';

const MAX_BANDS = 3;
/**
 * The bits that a band must save beyond those that state it, or chance could have made it. Less
 * will do for one that is `solid`: full of affected places, and no more than half of all.
 */
const MIN_SAVING = { solid: 3, loose: 12 };
/** A stripe is an index where at least this share of the values is affected. */
const STRIPE_DENSITY = 0.75;
/** A region that is this full needs no stripes to replace it. */
const SOLID_ENOUGH = 0.95;
const MAX_STRIPED_AXIS = 1 << 20;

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

function statingBits({ coordinate, from, length, period, list }: Band): number {
  if (list) return list.reduce((bits, run) => bits + 2 + statingBits({ coordinate, ...run }), 0);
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
    // Along one coordinate, only a range and lanes can be read together.
    candidates = rest
      .map(({ band }) => band)
      .filter(
        (band) =>
          band.coordinate !== best.band.coordinate ||
          (!band.list && !best.band.list && !(band.period && best.band.period)),
      );
    fit.bands.push(best.band);
    fit.size = best.size;
    fit.saving += best.saving;
  }
  return fit;
}

/** The indices of an axis that are affected all along: at its start, within it and at its end. */
function stripesOf(coordinate: Coordinate, { affected, possible }: Places): Band[] {
  const { size } = coordinate;
  if (coordinate.kind !== 'axis' || size > MAX_STRIPED_AXIS) return [];
  const [hits, totals] = [affected, possible].map((places) => {
    const counts = scratch(Uint32Array, size);
    for (const index of indicesIn(coordinate, places)) counts[index]++;
    return counts;
  });
  const isSpared = (total: number, index: number): boolean => hits[index] < STRIPE_DENSITY * total;
  const [first, last] = [totals.findIndex(isSpared), totals.findLastIndex(isSpared)];
  if (first < 0) return [];
  const lead = hits.subarray(0, first).findLastIndex((count) => count > 0) + 1;
  const gap = hits.subarray(last + 1).findIndex((count) => count > 0);
  const from = gap < 0 ? size : last + 1 + gap;
  const isStripe = scratch(Uint8Array, size);
  for (const index of indicesIn(coordinate, affected))
    if (index > first && index < last && !isSpared(totals[index], index)) isStripe[index] = 1;
  return [
    { coordinate, from: 0, length: lead },
    bandOfChosen(coordinate, isStripe, 0) ?? { coordinate, from: 0, length: 0 },
    { coordinate, from, length: size - from },
  ].filter(({ length }) => length > 0);
}

/** The last tiles of both axes of a matrix, the border of an image, or a row and a column. */
function union(coordinates: Coordinate[], places: Places): Fit[] {
  const region: Region = {
    bands: coordinates.flatMap((coordinate) => stripesOf(coordinate, places)),
    joined: 'any',
  };
  if (region.bands.length < 2 || membersOf(region, places.affected).includes(0)) return [];
  const count = places.affected.length;
  const size = membersOf(region, places.possible).reduce((sum, isMember) => sum + isMember, 0);
  const gain = placeBits(count, places.possible.length) - placeBits(count, size);
  const saving = region.bands.reduce((bits, band) => bits - statingBits(band), gain);
  return saving >= MIN_SAVING.loose ? [{ ...region, size, saving }] : [];
}

/**
 * The regions that say where the affected places are more briefly than a list of them would, the
 * briefest first. `canShow` tells the bands that the places could bear out.
 */
export function fitRegions(
  numbers: Numbers,
  places: Places,
  canShow: (band: Band) => boolean,
): Fit[] {
  const { affected, possible } = places;
  const coordinates = coordinatesOf(numbers);
  const tightest = coordinates.flatMap((each) => tightestBands(each, affected)).filter(canShow);
  let fits = [intersection(tightest, places)];
  // The tightest range of C order wins the first round, even where two axes say it better.
  if (!fits[0].bands.every(isOnAxis)) {
    const byAxes = intersection(tightest.filter(isOnAxis), places);
    fits = byAxes.size <= fits[0].size ? [byAxes] : [...fits, byAxes];
  }
  const { bands, size } = fits[0];
  if (affected.length < SOLID_ENOUGH * size) {
    // Loose bands may be too many to mean anything, where the first alone does.
    if (bands.length > 1) fits.push(intersection([bands[0]], places));
    if (affected.length < STRIPE_DENSITY * possible.length)
      fits.push(...union(coordinates, places).filter((fit) => fit.size < size));
  }
  return fits.filter((fit) => fit.bands.length > 0).sort((a, b) => b.saving - a.saving);
}
