import type { Measurement } from '../compare';
import { ELEMENT_STATE, type ErrorHistogram } from '../protocol/detail';
import { Cells, worstOf, type RankedElement } from './cells';
import { mapLayout, type MapLayout } from './map-layout';
import { countRanks, EXPONENT_BITS, UNIT_EXPONENT } from './ranks';

/** What one pass over a row keeps, so that zooming out never reads it again. */
export interface Overview {
  map: MapLayout;
  cells: Cells;
  histogram: ErrorHistogram;
  /** Flat indices, worst first. */
  worst: number[];
}

/** A view that is finer than the cells reads the tensors again, so larger ones get more cells. */
const CELLS = { least: 1 << 18, most: 1 << 20, perElement: 1 / 32 };
const WORST_COUNT = 16;
const STATES = Object.values(ELEMENT_STATE);
/** The last bin takes all that is larger, so that its end is finite. */
const LAST_EXPONENT = UNIT_EXPONENT + 1022;

function overviewCells({ rows, columns }: MapLayout): Cells {
  const count = Math.min(Math.max(rows * columns * CELLS.perElement, CELLS.least), CELLS.most);
  let [rowsPerCell, columnsPerCell] = [1, 1];
  while ((rows / rowsPerCell) * (columns / columnsPerCell) > count) {
    if (rows / rowsPerCell > columns / columnsPerCell) rowsPerCell *= 2;
    else columnsPerCell *= 2;
  }
  return new Cells({ row: 0, column: 0, rows, columns }, rowsPerCell, columnsPerCell);
}

function histogramOf(rankCounts: Float64Array, nonFinite: number): ErrorHistogram {
  const [counts, mismatches] = [0, 1].map(() => new Float64Array(LAST_EXPONENT + 1));
  for (const state of STATES.filter((each) => each !== ELEMENT_STATE.ignored)) {
    for (let exponent = 0; exponent <= LAST_EXPONENT + 2; exponent++) {
      const count = rankCounts[(state << EXPONENT_BITS) | exponent];
      counts[Math.min(exponent, LAST_EXPONENT)] += count;
      if (state >= ELEMENT_STATE.mismatch) mismatches[Math.min(exponent, LAST_EXPONENT)] += count;
    }
  }
  const exact = counts[0] - nonFinite;
  counts[0] = 0;
  const first = counts.findIndex((count) => count > 0);
  const length = first < 0 ? 0 : counts.findLastIndex((count) => count > 0) - first + 1;
  const bins = Array.from({ length }, (_, bin) => ({
    from: 2 ** (first + bin - UNIT_EXPONENT),
    to: 2 ** (first + bin + 1 - UNIT_EXPONENT),
    count: counts[first + bin],
    mismatches: mismatches[first + bin],
  }));
  return { exact, nonFinite, bins };
}

/** The worst elements all lie in the worst cells, so only those are read again. */
async function worstElements(measurement: Measurement, cells: Cells): Promise<number[]> {
  const { viewport, rowsPerCell, columnsPerCell } = cells.tile;
  const peaks = cells.worstElements(WORST_COUNT);
  if (rowsPerCell * columnsPerCell === 1) return peaks.map(({ flat }) => flat);
  const found: RankedElement[] = [];
  // In the order of the file, since a compressed one is quick only from front to back.
  for (const { flat } of peaks.sort((a, b) => a.flat - b.flat)) {
    const row = Math.floor(flat / viewport.columns / rowsPerCell) * rowsPerCell;
    const column = Math.floor((flat % viewport.columns) / columnsPerCell) * columnsPerCell;
    const rows = Math.min(rowsPerCell, viewport.rows - row);
    const columns = Math.min(columnsPerCell, viewport.columns - column);
    const elements = new Cells({ row, column, rows, columns }, 1, 1);
    await elements.read(measurement);
    found.push(...elements.worstElements(WORST_COUNT));
  }
  return worstOf(found, WORST_COUNT).map(({ flat }) => flat);
}

export async function overviewOf(measurement: Measurement): Promise<Overview> {
  const map = mapLayout(measurement.shape);
  const cells = overviewCells(map);
  const rankCounts = new Float64Array(STATES.length << EXPONENT_BITS);
  let nonFinite = 0;
  await cells.read(measurement, undefined, (verdicts, ranks) => {
    countRanks(ranks, rankCounts);
    nonFinite += verdicts.nonFinite;
  });
  const histogram = histogramOf(rankCounts, nonFinite);
  return { map, cells, histogram, worst: await worstElements(measurement, cells) };
}
