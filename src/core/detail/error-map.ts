import type { Measurement } from '../compare';
import { visitVerdicts } from '../compare/judged';
import { flatIndexIn } from '../compare/verdicts';
import { InputError } from '../errors';
import { ELEMENT_STATE, type ErrorTile, type Viewport } from '../protocol/detail';
import { Cells } from './cells';
import { blocksOfRegion } from './map-layout';
import type { Overview } from './overview';

const MAX_TILE_CELLS = 1 << 24;

/** One axis of a viewport, clipped to the map and widened to whole steps of `grain`. */
function fitAxis(start: number, length: number, cells: number, size: number, grain: number) {
  const first = Math.floor(Math.min(Math.max(start, 0), size) / grain) * grain;
  const end = Math.max(first, Math.min(Math.ceil((start + length) / grain) * grain, size));
  const perCell = Math.max(1, Math.ceil((end - first) / Math.floor(cells) / grain)) * grain;
  return { first, length: end - first, perCell };
}

export async function errorTile(
  measurement: Measurement,
  { map, cells: overview }: Overview,
  viewport: Viewport,
  signal?: AbortSignal,
): Promise<ErrorTile> {
  const { row, column, rows, columns, cellRows, cellColumns } = viewport;
  const isSound = Math.min(cellRows, cellColumns) >= 1 && cellRows * cellColumns <= MAX_TILE_CELLS;
  if (!isSound || ![row, column, rows, columns].every(Number.isFinite)) {
    throw new InputError({ expected: `a viewport of 1 to ${MAX_TILE_CELLS} cells` });
  }
  const coarse = overview.tile;
  const isCoarseEnough =
    Math.ceil(rows / cellRows) >= coarse.rowsPerCell &&
    Math.ceil(columns / cellColumns) >= coarse.columnsPerCell;
  const grain = isCoarseEnough ? coarse : { rowsPerCell: 1, columnsPerCell: 1 };
  const down = fitAxis(row, rows, cellRows, map.rows, grain.rowsPerCell);
  const across = fitAxis(column, columns, cellColumns, map.columns, grain.columnsPerCell);
  const region = {
    row: down.first,
    column: across.first,
    rows: down.length,
    columns: across.length,
  };
  const cells = new Cells(region, down.perCell, across.perCell);
  if (isCoarseEnough) cells.gather(overview);
  else await cells.read(measurement, signal);
  return cells.tile;
}

export async function nextMismatch(
  measurement: Measurement,
  { map, cells: { tile: cells } }: Overview,
  from: number,
  direction: 1 | -1,
): Promise<number | null> {
  const { cellRows, cellColumns } = cells.viewport;
  const home = Math.floor(Math.max(from, 0) / map.columns / cells.rowsPerCell);
  // The band that holds `from` comes first, and last again for what lies behind `from`.
  for (let turn = 0; turn <= cellRows && cellRows > 0; turn++) {
    const band = (((home + direction * turn) % cellRows) + cellRows) % cellRows;
    const ofBand = cells.states.subarray(band * cellColumns, (band + 1) * cellColumns);
    if (!ofBand.some((state) => state >= ELEMENT_STATE.mismatch)) continue;
    const { rowsPerCell: rows } = cells;
    const region = { row: band * rows, column: 0, rows, columns: map.columns };
    const blocks = blocksOfRegion(map, measurement.job.whole, region);
    let nearest = Infinity;
    await visitVerdicts(measurement, blocks, ({ block, states }) => {
      for (let at = 0; at < states.length; at++) {
        if (states[at] < ELEMENT_STATE.mismatch) continue;
        const place = direction * flatIndexIn(block, measurement.job.whole, at);
        if (turn > 0 || place > direction * from) nearest = Math.min(nearest, place);
      }
    });
    if (nearest < Infinity) return Math.abs(nearest);
  }
  return null;
}
