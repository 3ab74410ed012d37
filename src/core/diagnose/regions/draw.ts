import { blocksOfRange } from '../../compare/tiles';
import { mapLayout, type MapLayout } from '../../detail/map-layout';
import type { MapRegion } from '../../protocol/result';
import { bandHolds, type Band, type Region } from './band';

/** Beyond this many, the rectangle around them is drawn. */
const MAX_RECTANGLES = 48;
const MIN_STAIRS = 3;
const MAX_ROWS = 1 << 16;

/** The rectangles of a range of C order. */
function ofRange(map: MapLayout, start: number, end: number): MapRegion[] {
  const whole = { line: 0, column: 0, lines: map.rows, columns: map.columns };
  return blocksOfRange(whole, start, end).map(({ line, column, lines, columns }) => ({
    row: line,
    column,
    rows: lines,
    columns,
  }));
}

function intersect(a: MapRegion, b: MapRegion): MapRegion[] {
  const [row, column] = [Math.max(a.row, b.row), Math.max(a.column, b.column)];
  const rows = Math.min(a.row + a.rows, b.row + b.rows) - row;
  const columns = Math.min(a.column + a.columns, b.column + b.columns) - column;
  return rows > 0 && columns > 0 ? [{ row, column, rows, columns }] : [];
}

function runsOfRows(map: MapLayout, band: Band): MapRegion[] | undefined {
  if (map.rows > MAX_ROWS) return undefined;
  const runs: MapRegion[] = [];
  for (let row = 0; row < map.rows; row++) {
    if (!bandHolds(band, row * map.columns)) continue;
    const last = runs.at(-1);
    if (last && last.row + last.rows === row) last.rows++;
    else runs.push({ row, column: 0, rows: 1, columns: map.columns });
  }
  return runs;
}

/** A staircase down each matrix, which has this many rows. */
function ofDiagonals(
  map: MapLayout,
  { from, length }: Band,
  rows: number,
): MapRegion[] | undefined {
  const matrices = map.rows / rows;
  const stairs = Math.floor(MAX_RECTANGLES / matrices);
  if (stairs < MIN_STAIRS) return undefined;
  const step = Math.ceil(rows / stairs);
  const staircase = Array.from({ length: Math.ceil(rows / step) }, (_, index) => {
    const row = index * step;
    const stair = { row, column: from + row - rows + 1, rows: step, columns: length + step - 1 };
    return intersect(stair, { row: 0, column: 0, rows, columns: map.columns });
  }).flat();
  return Array.from({ length: matrices }, (_, matrix) =>
    staircase.map((stair) => ({ ...stair, row: matrix * rows + stair.row })),
  ).flat();
}

/** Undefined where rectangles cannot show it. */
function ofBand(map: MapLayout, band: Band): MapRegion[] | undefined {
  const { coordinate, from, length, period, list } = band;
  if (coordinate.kind === 'diagonal') return ofDiagonals(map, band, coordinate.rows.size);
  const { stride, size } = coordinate;
  if (list) {
    const parts = list.map((run) => ofBand(map, { coordinate, ...run }));
    return parts.every((part) => part !== undefined) ? parts.flat() : undefined;
  }
  if (!period && size * stride > (map.rows - 1) * map.columns && (stride > 1 || size > map.columns))
    return ofRange(map, from * stride, (from + length) * stride);
  if (stride > 1) return runsOfRows(map, band);
  return period ? undefined : [{ row: 0, column: from, rows: map.rows, columns: length }];
}

/** Lanes become a rectangle that repeats to the end of the row. */
function striped(area: MapRegion, { from, length }: Band, period: number): MapRegion[] {
  const column = area.column + ((from - (area.column % period) + period) % period);
  const wrapped = column + length - period - area.column;
  return [
    ...(wrapped > 0 ? [{ ...area, columns: wrapped }] : []),
    ...intersect(area, { ...area, column, columns: length }).map((first) => ({ ...first, period })),
  ];
}

function ofAll(map: MapLayout, bands: readonly Band[]): MapRegion[] {
  let areas = [{ row: 0, column: 0, rows: map.rows, columns: map.columns }];
  for (const band of bands) {
    const parts = ofBand(map, band);
    if (parts && parts.length <= MAX_RECTANGLES)
      areas = areas.flatMap((area) => parts.flatMap((part) => intersect(area, part)));
  }
  const lanes = bands.find(
    ({ coordinate, period = NaN }) =>
      coordinate.kind !== 'diagonal' &&
      coordinate.stride === 1 &&
      period < map.columns &&
      (coordinate.size === map.columns || map.columns % period === 0),
  );
  return areas.flatMap((area) =>
    lanes?.period && area.column + area.columns === map.columns
      ? striped(area, lanes, lanes.period)
      : area,
  );
}

/** Where a region lies on the error map of a tensor of this shape. */
export function drawRegion({ bands, joined }: Region, shape: readonly number[]): MapRegion[] {
  const map = mapLayout(shape);
  return joined === 'all' ? ofAll(map, bands) : bands.flatMap((band) => ofAll(map, [band]));
}
