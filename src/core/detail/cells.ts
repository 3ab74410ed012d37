import type { Measurement } from '../compare';
import { visitVerdicts } from '../compare/judged';
import { flatIndexIn, type Verdicts } from '../compare/verdicts';
import { ELEMENT_STATE, type ErrorTile, type Viewport } from '../protocol/detail';
import type { MapRegion } from '../protocol/result';
import { blocksOfRegion, mapLayout } from './map-layout';
import { ranksOf } from './ranks';

/** A region of the error map, in which each cell keeps its worst element. */
export class Cells {
  readonly tile: ErrorTile;
  /** Negative for a cell that is still empty. */
  readonly #ranks: Float64Array;

  /** Cells of at least this many elements each way. */
  constructor(region: MapRegion, rowsPerCell: number, columnsPerCell: number) {
    const viewport: Viewport = {
      ...region,
      cellRows: Math.ceil(region.rows / rowsPerCell),
      cellColumns: Math.ceil(region.columns / columnsPerCell),
    };
    const count = viewport.cellRows * viewport.cellColumns;
    const [states, errors] = [new Uint8Array(count), new Float64Array(count)];
    const worst = new Float64Array(count).fill(-1);
    this.tile = { viewport, rowsPerCell, columnsPerCell, states, errors, worst };
    this.#ranks = worst.slice();
  }

  /** Fills the cells from the tensors. `also` sees all that is read for them. */
  async read(
    measurement: Measurement,
    signal?: AbortSignal,
    also?: (verdicts: Verdicts, ranks: Float64Array) => void,
  ): Promise<void> {
    const { whole } = measurement.job;
    const map = mapLayout(measurement.shape);
    const visit = (verdicts: Verdicts): void => {
      const ranks = ranksOf(verdicts);
      const { block } = verdicts;
      for (let at = 0; at < ranks.length;) {
        const flat = flatIndexIn(block, whole, at);
        const [row, first] = [Math.floor(flat / map.columns), flat % map.columns];
        const run = Math.min(block.columns - (at % block.columns), map.columns - first);
        this.#addRun(verdicts, ranks, at, run, flat, row, first);
        at += run;
      }
      also?.(verdicts, ranks);
    };
    await visitVerdicts(measurement, blocksOfRegion(map, whole, this.tile.viewport), visit, signal);
  }

  /** Fills the cells from finer ones that cover the whole map and line up with them. */
  gather(finer: Cells): void {
    const { viewport, rowsPerCell, columnsPerCell, states, errors, worst } = this.tile;
    const source = finer.tile;
    const perCell = columnsPerCell / source.columnsPerCell;
    const count = Math.ceil(viewport.columns / source.columnsPerCell);
    for (let down = 0; down < viewport.rows; down += source.rowsPerCell) {
      const line = (viewport.row + down) / source.rowsPerCell;
      const start = line * source.viewport.cellColumns + viewport.column / source.columnsPerCell;
      let cell = Math.floor(down / rowsPerCell) * viewport.cellColumns;
      for (let from = start; from < start + count; from += perCell, cell++) {
        const to = Math.min(from + perCell, start + count);
        const best = highest(finer.#ranks, from, to, this.#ranks[cell]);
        if (best < 0) continue;
        this.#ranks[cell] = finer.#ranks[best];
        states[cell] = source.states[best];
        errors[cell] = source.errors[best];
        worst[cell] = source.worst[best];
      }
    }
  }

  /** The worst elements of the worst cells, worst first. Those without a fault or an error are left out. */
  worstElements(count: number): RankedElement[] {
    const { states, errors, worst } = this.tile;
    const ranks = this.#ranks;
    let kept: RankedElement[] = [];
    let bar = -1;
    for (let cell = 0; cell < ranks.length; cell++) {
      if (ranks[cell] <= bar || (states[cell] <= ELEMENT_STATE.pass && errors[cell] === 0))
        continue;
      if (kept.push({ rank: ranks[cell], flat: worst[cell] }) < 4 * count) continue;
      kept = worstOf(kept, count);
      bar = kept[count - 1].rank;
    }
    return worstOf(kept, count);
  }

  /** `length` verdicts from `at` on lie in one row of the map, from element `flat` at `column` on. */
  #addRun(
    { states, deltas }: Verdicts,
    ranks: Float64Array,
    at: number,
    length: number,
    flat: number,
    row: number,
    column: number,
  ): void {
    const { tile } = this;
    const { viewport, columnsPerCell } = tile;
    const kept = this.#ranks;
    const first = Math.max(column - viewport.column, 0);
    /** Where the viewport's first column would lie among the verdicts. */
    const origin = at + viewport.column - column;
    const end = Math.min(at + length, origin + viewport.columns) | 0;
    const rowStart = Math.floor((row - viewport.row) / tile.rowsPerCell) * viewport.cellColumns;
    let cell = (rowStart + Math.floor(first / columnsPerCell)) | 0;
    let from = (origin + first) | 0;
    let to = Math.min(from + columnsPerCell - (first % columnsPerCell), end) | 0;
    for (; from < end; cell++, from = to, to = Math.min(to + columnsPerCell, end) | 0) {
      const best = highest(ranks, from, to, kept[cell]);
      if (best < 0) continue;
      kept[cell] = ranks[best];
      tile.states[cell] = states[best];
      tile.errors[cell] = Math.abs(deltas[best]);
      tile.worst[cell] = flat + best - at;
    }
  }
}

export interface RankedElement {
  rank: number;
  flat: number;
}

export const worstOf = (elements: RankedElement[], count: number): RankedElement[] =>
  elements.sort((a, b) => b.rank - a.rank || a.flat - b.flat).slice(0, count);

/** The place of the first highest rank, or −1 where none is above `bar`. */
function highest(ranks: Float64Array, from: number, to: number, bar: number): number {
  let best = -1;
  for (let at = from, most = bar; at < to; at++) {
    if (ranks[at] <= most) continue;
    most = ranks[at];
    best = at;
  }
  return best;
}
