import { indexOn, type Axis } from '../numbers';
import { scratch } from '../scratch';
import { isPowerOfTwo } from '../sizes';

/** A way to number elements: along an axis, in C order, or by column less row. */
export type Coordinate =
  | ({ kind: 'axis' | 'flat' } & Axis)
  | { kind: 'diagonal'; size: number; rows: Axis; columns: Axis };

/** `length` indices from `from`. */
export interface Run {
  from: number;
  length: number;
}

export interface Band extends Run {
  coordinate: Coordinate;
  /** The run recurs, and may wrap round the period's end. */
  period?: number;
  /** Only these parts of the run belong to the band. */
  list?: Run[];
}

/** The elements that lie in all bands, or in any. */
export interface Region {
  bands: Band[];
  joined: 'all' | 'any';
}

/** Diagonals count from the bottom left corner. */
function indexIn(coordinate: Coordinate, flat: number): number {
  if (coordinate.kind !== 'diagonal') return indexOn(coordinate, flat);
  const { rows, columns } = coordinate;
  return indexOn(columns, flat) - indexOn(rows, flat) + rows.size - 1;
}

/** Within a line, an index rises with the place or stays, which saves dividing. */
export function indicesIn(coordinate: Coordinate, places: Float64Array): Float64Array {
  const last = coordinate.kind === 'diagonal' ? coordinate.columns : coordinate;
  const [run, slope] = last.stride === 1 ? [last.size, 1] : [last.stride, 0];
  const indices = scratch(Float64Array, places.length);
  for (let at = 0; at < places.length;) {
    const first = places[at];
    const index = indexIn(coordinate, first);
    const end = (Math.floor(first / run) + 1) * run;
    for (; at < places.length && places[at] >= first && places[at] < end; at++)
      indices[at] = index + slope * (places[at] - first);
  }
  return indices;
}

function holdsIndex({ from, length, period, list }: Band, index: number): boolean {
  if (list) return list.some((run) => index >= run.from && index < run.from + run.length);
  const offset = period
    ? index - from - Math.floor((index - from) / period) * period
    : index - from;
  return offset >= 0 && offset < length;
}

/** How many of these indices along a band's coordinate lie in it. */
export function countIn(band: Band, indices: Float64Array): number {
  const { from, length, period = 0 } = band;
  let count = 0;
  if (period > 0 && isPowerOfTwo(period)) {
    for (let at = 0; at < indices.length; at++)
      if (((indices[at] - from) & (period - 1)) < length) count++;
  } else {
    for (let at = 0; at < indices.length; at++) if (holdsIndex(band, indices[at])) count++;
  }
  return count;
}

export const bandHolds = (band: Band, flat: number): boolean =>
  holdsIndex(band, indexIn(band.coordinate, flat));

/** 1 for each of these places that lies in the region. */
export function membersOf({ bands, joined }: Region, places: Float64Array): Uint8Array {
  const usual = joined === 'all' ? 1 : 0;
  const isMember = scratch(Uint8Array, places.length).fill(usual);
  for (const band of bands) {
    const indices = indicesIn(band.coordinate, places);
    for (let at = 0; at < places.length; at++)
      if (Number(holdsIndex(band, indices[at])) !== usual) isMember[at] = 1 - usual;
  }
  return isMember;
}

export function placesInside(band: Band, places: Float64Array): Float64Array {
  const kept = indicesIn(band.coordinate, places);
  let count = 0;
  for (let at = 0; at < places.length; at++)
    if (holdsIndex(band, kept[at])) kept[count++] = places[at];
  return kept.subarray(0, count);
}

export const isRange = ({ period, list }: Band): boolean => !period && !list;

export const isOnAxis = ({ coordinate }: Band): boolean => coordinate.kind === 'axis';

export const reachesEnd = (band: Band): boolean =>
  isRange(band) && band.from + band.length === band.coordinate.size;
