import type { Measurement } from '../compare';
import type { Chunk } from '../compare/chunk';
import { judgedChunks } from '../compare/judged';
import { ELEMENT_STATE, type ErrorHistogram, type ErrorTile } from '../protocol/detail';
import { addChunk, emptyCells } from './cells';
import { mapLayout, type MapLayout } from './map-layout';

/** What one pass over a row keeps, so that zooming out never reads it again. */
export interface Overview {
  map: MapLayout;
  cells: ErrorTile;
  histogram: ErrorHistogram;
  /** Flat indices, worst first. */
  worst: number[];
}

const MAX_CELLS = 1 << 20;
const WORST_COUNT = 16;
const EXPONENTS = 2048;
const EXPONENT_BIAS = 1023;

function overviewCells({ rows, columns }: MapLayout): ErrorTile {
  let [rowsPerCell, columnsPerCell] = [1, 1];
  while ((rows / rowsPerCell) * (columns / columnsPerCell) > MAX_CELLS) {
    if (rows / rowsPerCell > columns / columnsPerCell) rowsPerCell *= 2;
    else columnsPerCell *= 2;
  }
  return emptyCells({ row: 0, column: 0, rows, columns }, rowsPerCell, columnsPerCell);
}

class ErrorCounts {
  #exact = 0;
  #nonFinite = 0;
  readonly #counts = new Float64Array(EXPONENTS);
  readonly #mismatches = new Float64Array(EXPONENTS);

  add({ deltas, states, got, ref, length }: Chunk): void {
    const words = new Uint32Array(deltas.buffer, deltas.byteOffset, 2 * length);
    for (let at = 0; at < length; at++) {
      const state = states[at];
      if (state === ELEMENT_STATE.ignored) continue;
      if (deltas[at] !== 0) {
        const exponent = Math.min((words[2 * at + 1] >>> 20) & 0x7ff, EXPONENTS - 3);
        this.#counts[exponent]++;
        if (state >= ELEMENT_STATE.mismatch) this.#mismatches[exponent]++;
      } else if (state !== ELEMENT_STATE.unwritten && got[at] - ref[at] === 0) this.#exact++;
      else this.#nonFinite++;
    }
  }

  histogram(): ErrorHistogram {
    const first = this.#counts.findIndex((count) => count > 0);
    const length = first < 0 ? 0 : this.#counts.findLastIndex((count) => count > 0) - first + 1;
    const bins = Array.from({ length }, (_, bin) => ({
      from: 2 ** (first + bin - EXPONENT_BIAS),
      to: 2 ** (first + bin + 1 - EXPONENT_BIAS),
      count: this.#counts[first + bin],
      mismatches: this.#mismatches[first + bin],
    }));
    return { exact: this.#exact, nonFinite: this.#nonFinite, bins };
  }
}

class WorstElements {
  readonly #kept: { state: number; error: number; flat: number }[] = [];
  #bar = { state: ELEMENT_STATE.pass as number, error: 0 };

  add(chunk: Chunk): void {
    const { deltas, states, length } = chunk;
    for (let at = 0; at < length; at++) {
      const state = states[at];
      const error = Math.abs(deltas[at]);
      if (state < this.#bar.state || (state === this.#bar.state && error <= this.#bar.error))
        continue;
      this.#kept.push({ state, error, flat: chunk.flatIndex(at) });
      if (this.#kept.length === 4 * WORST_COUNT) this.#bar = this.#trim()[WORST_COUNT - 1];
    }
  }

  indices(): number[] {
    return this.#trim().map(({ flat }) => flat);
  }

  #trim() {
    this.#kept.sort((a, b) => b.state - a.state || b.error - a.error || a.flat - b.flat);
    this.#kept.splice(WORST_COUNT);
    return this.#kept;
  }
}

export async function overviewOf(measurement: Measurement): Promise<Overview> {
  const map = mapLayout(measurement.shape);
  const cells = overviewCells(map);
  const counts = new ErrorCounts();
  const worst = new WorstElements();
  for await (const chunk of judgedChunks(measurement, [measurement.job.whole])) {
    addChunk(cells, chunk, map.columns);
    counts.add(chunk);
    worst.add(chunk);
  }
  return { map, cells, histogram: counts.histogram(), worst: worst.indices() };
}
