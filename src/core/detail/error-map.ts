import type { Measurement } from '../compare';
import { judgedChunks } from '../compare/judged';
import { InputError } from '../errors';
import { ELEMENT_STATE, type ErrorTile, type Viewport } from '../protocol/detail';
import { addCells, addChunk, emptyCells } from './cells';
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
  { map, cells: coarse }: Overview,
  viewport: Viewport,
  signal?: AbortSignal,
): Promise<ErrorTile> {
  const { row, column, rows, columns, cellRows, cellColumns } = viewport;
  const isSound = Math.min(cellRows, cellColumns) >= 1 && cellRows * cellColumns <= MAX_TILE_CELLS;
  if (!isSound || ![row, column, rows, columns].every(Number.isFinite)) {
    throw new InputError({ expected: `a viewport of 1 to ${MAX_TILE_CELLS} cells` });
  }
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
  const tile = emptyCells(region, down.perCell, across.perCell);
  if (isCoarseEnough) {
    addCells(tile, coarse);
    return tile;
  }
  const blocks = blocksOfRegion(map, measurement.job.whole, region);
  for await (const chunk of judgedChunks(measurement, blocks, signal)) {
    addChunk(tile, chunk, map.columns);
  }
  return tile;
}

export async function nextMismatch(
  measurement: Measurement,
  { map, cells }: Overview,
  from: number,
  direction: 1 | -1,
): Promise<number | null> {
  const { cellRows, cellColumns } = cells.viewport;
  const home = Math.floor(Math.max(from, 0) / map.columns / cells.rowsPerCell);
  // The band that holds `from` comes first, and last again for what lies behind `from`.
  for (let turn = 0; turn <= cellRows && cellRows > 0; turn++) {
    const band = (((home + direction * turn) % cellRows) + cellRows) % cellRows;
    const states = cells.states.subarray(band * cellColumns, (band + 1) * cellColumns);
    if (!states.some((state) => state >= ELEMENT_STATE.mismatch)) continue;
    const { rowsPerCell: rows } = cells;
    const region = { row: band * rows, column: 0, rows, columns: map.columns };
    const blocks = blocksOfRegion(map, measurement.job.whole, region);
    let nearest = Infinity;
    for await (const chunk of judgedChunks(measurement, blocks)) {
      for (let at = 0; at < chunk.length; at++) {
        if (chunk.states[at] < ELEMENT_STATE.mismatch) continue;
        const place = direction * chunk.flatIndex(at);
        if (turn > 0 || place > direction * from) nearest = Math.min(nearest, place);
      }
    }
    if (nearest < Infinity) return Math.abs(nearest);
  }
  return null;
}
