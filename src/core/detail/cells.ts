import type { Chunk } from '../compare/chunk';
import type { ErrorTile, Viewport } from '../protocol/detail';
import type { MapRegion } from '../protocol/result';

/** Cells of at least this many elements each way, that cover a region. */
export function emptyCells(
  region: MapRegion,
  rowsPerCell: number,
  columnsPerCell: number,
): ErrorTile {
  const viewport: Viewport = {
    ...region,
    cellRows: Math.ceil(region.rows / rowsPerCell),
    cellColumns: Math.ceil(region.columns / columnsPerCell),
  };
  const count = viewport.cellRows * viewport.cellColumns;
  return {
    viewport,
    rowsPerCell,
    columnsPerCell,
    states: new Uint8Array(count),
    errors: new Float64Array(count),
    worst: new Float64Array(count).fill(-1),
  };
}

/** Keeps an element in a cell if it is worse than what the cell has. */
function offer(cells: ErrorTile, cell: number, state: number, error: number, flat: number): void {
  const kept = cells.states[cell];
  if (state < kept || (state === kept && error <= cells.errors[cell] && cells.worst[cell] >= 0))
    return;
  cells.states[cell] = state;
  cells.errors[cell] = error;
  cells.worst[cell] = flat;
}

export function addChunk(cells: ErrorTile, chunk: Chunk, mapColumns: number): void {
  const { viewport, rowsPerCell, columnsPerCell } = cells;
  const { states, deltas, length, block } = chunk;
  for (let at = 0; at < length;) {
    const flat = chunk.flatIndex(at);
    const row = Math.floor(flat / mapColumns) - viewport.row;
    const first = (flat % mapColumns) - viewport.column;
    const run = Math.min(block.columns - (at % block.columns), mapColumns - (flat % mapColumns));
    const rowStart = Math.floor(row / rowsPerCell) * viewport.cellColumns;
    const end = Math.min(first + run, viewport.columns);
    for (let column = Math.max(first, 0); column < end;) {
      const cell = Math.floor(column / columnsPerCell);
      for (const stop = Math.min(end, (cell + 1) * columnsPerCell); column < stop; column++) {
        const i = at + column - first;
        offer(cells, rowStart + cell, states[i], Math.abs(deltas[i]), flat + column - first);
      }
    }
    at += run;
  }
}

/** Fills `cells` from finer ones that cover the whole map and line up with them. */
export function addCells(cells: ErrorTile, finer: ErrorTile): void {
  const { row, column, rows, columns, cellColumns } = cells.viewport;
  for (let down = 0; down < rows; down += finer.rowsPerCell) {
    const from = ((row + down) / finer.rowsPerCell) * finer.viewport.cellColumns;
    const to = Math.floor(down / cells.rowsPerCell) * cellColumns;
    for (let across = 0; across < columns; across += finer.columnsPerCell) {
      const source = from + (column + across) / finer.columnsPerCell;
      const target = to + Math.floor(across / cells.columnsPerCell);
      offer(cells, target, finer.states[source], finer.errors[source], finer.worst[source]);
    }
  }
}
