import { isOnAxis, type Band, type Coordinate, type Region } from './band';

/** How many indices below `end` lie in a band. */
function countBelow({ from, length, period, list }: Band, end: number): number {
  const below = (start: number, count: number, bound: number): number =>
    Math.min(Math.max(bound - start, 0), count);
  if (list) return list.reduce((sum, run) => sum + below(run.from, run.length, end), 0);
  if (!period) return below(from, length, end);
  const rest = end % period;
  const wrapped = Math.max(0, from + length - period);
  return Math.floor(end / period) * length + below(from, length, rest) + Math.min(wrapped, rest);
}

/** The share of a coordinate's elements that lie in a band, or in lanes within a range. */
function shareOfAll(coordinate: Coordinate, bands: Band[]): number {
  const lanes = bands.find(({ period }) => period) ?? bands[0];
  const { from, length } = bands.find(({ period }) => !period) ?? {
    from: 0,
    length: coordinate.size,
  };
  if (coordinate.kind !== 'diagonal')
    return (countBelow(lanes, from + length) - countBelow(lanes, from)) / coordinate.size;
  const [rows, columns] = [coordinate.rows.size, coordinate.columns.size];
  let count = 0;
  for (let index = from; index < from + length; index++)
    count += Math.min(index + 1, rows, columns, coordinate.size - index);
  return count / (rows * columns);
}

/** How many of `count` elements lie in a region. Unknown where its coordinates are interdependent. */
export function volumeOf({ bands, joined }: Region, count: number): number | undefined {
  const coordinates = new Set(bands.map(({ coordinate }) => coordinate));
  if (coordinates.size > 1 && !bands.every(isOnAxis)) return undefined;
  let share = 1;
  for (const coordinate of coordinates) {
    const along = bands.filter((band) => band.coordinate === coordinate);
    share *=
      joined === 'all'
        ? shareOfAll(coordinate, along)
        : along.reduce((left, band) => left - shareOfAll(coordinate, [band]), 1);
  }
  return Math.round(count * (joined === 'all' ? share : 1 - share));
}
