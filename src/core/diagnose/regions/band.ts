import type { Axis } from '../numbers';

/** A way to number elements: along an axis, in C order, or by column less row. */
export type Coordinate =
  | ({ kind: 'axis' | 'flat' } & Axis)
  | { kind: 'diagonal'; size: number; rows: Axis; columns: Axis };

/** `length` indices from `from`. With `period`, they recur, and may wrap round its end. */
export interface Band {
  coordinate: Coordinate;
  from: number;
  length: number;
  period?: number;
}

/** The elements that lie in all bands, or in any. */
export interface Region {
  bands: Band[];
  joined: 'all' | 'any';
}

/** Diagonals count from the bottom left corner. */
export function indexIn(coordinate: Coordinate, flat: number): number {
  if (coordinate.kind !== 'diagonal') return Math.floor(flat / coordinate.stride) % coordinate.size;
  const { rows, columns } = coordinate;
  return (flat % columns.size) - (Math.floor(flat / rows.stride) % rows.size) + rows.size - 1;
}

export function holdsIndex({ from, length, period }: Band, index: number): boolean {
  const offset = period ? (index + period - from) % period : index - from;
  return offset >= 0 && offset < length;
}

export const bandHolds = (band: Band, flat: number): boolean =>
  holdsIndex(band, indexIn(band.coordinate, flat));

export const regionHolds = ({ bands, joined }: Region, flat: number): boolean =>
  joined === 'all'
    ? bands.every((band) => bandHolds(band, flat))
    : bands.some((band) => bandHolds(band, flat));

export const reachesEnd = ({ coordinate, from, length, period }: Band): boolean =>
  !period && from + length === coordinate.size;
