import { indexOn, type Axis } from '../numbers';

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
function indexIn(coordinate: Coordinate, flat: number): number {
  if (coordinate.kind !== 'diagonal') return indexOn(coordinate, flat);
  const { rows, columns } = coordinate;
  return indexOn(columns, flat) - indexOn(rows, flat) + rows.size - 1;
}

/** Of rising places. Within a line, an index rises with the place or stays, which saves dividing. */
export function indicesIn(coordinate: Coordinate, places: Float64Array): Float64Array {
  const last = coordinate.kind === 'diagonal' ? coordinate.columns : coordinate;
  const [run, slope] = last.stride === 1 ? [last.size, 1] : [last.stride, 0];
  const indices = new Float64Array(places.length);
  for (let at = 0; at < places.length;) {
    const first = places[at];
    const index = indexIn(coordinate, first);
    const end = (Math.floor(first / run) + 1) * run;
    for (; at < places.length && places[at] < end; at++)
      indices[at] = index + slope * (places[at] - first);
  }
  return indices;
}

function holdsIndex({ from, length, period }: Band, index: number): boolean {
  const offset = period
    ? index - from - Math.floor((index - from) / period) * period
    : index - from;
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
