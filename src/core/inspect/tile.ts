import type { PlaneArea, ValueTile } from '../protocol/capture';
import type { Tensor } from '../tensor/tensor';
import { permute, stridesOf } from '../tensor/views';
import { areaOf } from './plane';
import { scan, type Watch } from './scan';

/** An area of up to this many cells is read. A larger one comes from the overview. */
const MAX_DIRECT_CELLS = 1 << 22;
const OVERVIEW_PIXELS = 1 << 21;
const OVERVIEW_WIDTH = 2048;
const MAX_TILE_SIDE = 2048;

const span = ([start, end]: number[]): number => end - start;

/** Keeps, for each pixel of an area, the value that stands out most. */
class Extremes {
  readonly tile: ValueTile;
  /** How far each pixel's value is from the centre. Negative while it has none. */
  readonly #distances: Float64Array;

  constructor(
    readonly matrix: Tensor,
    readonly area: PlaneArea,
    readonly centre: number,
    [rowsPerPixel, columnsPerPixel]: number[],
  ) {
    const height = Math.ceil(span(area.rows) / rowsPerPixel);
    const width = Math.ceil(span(area.columns) / columnsPerPixel);
    const values = new Float64Array(height * width);
    const places = new Float64Array(height * width).fill(-1);
    this.#distances = places.slice();
    this.tile = { height, width, rowsPerPixel, columnsPerPixel, values, places };
  }

  offer(value: number, row: number, column: number): void {
    const pixel = this.#pixelAt(row, column);
    const far = distance(value, this.centre);
    if (far <= this.#distances[pixel] || Number.isNaN(this.#distances[pixel])) return;
    this.#distances[pixel] = far;
    this.tile.values[pixel] = value;
    this.tile.places[pixel] = row * this.matrix.shape[1] + column;
  }

  #pixelAt(row: number, column: number): number {
    const { width, rowsPerPixel, columnsPerPixel } = this.tile;
    const y = Math.floor((row - this.area.rows[0]) / rowsPerPixel);
    return y * width + Math.floor((column - this.area.columns[0]) / columnsPerPixel);
  }

  /** Offers a stretch of a row, or of a column, that starts at this cell. */
  #offerAll(stretch: Float64Array, row: number, column: number, byColumn: boolean): void {
    const { width, rowsPerPixel, columnsPerPixel, values, places } = this.tile;
    const { centre } = this;
    const distances = this.#distances;
    const planeColumns = this.matrix.shape[1];
    const perPixel = byColumn ? rowsPerPixel : columnsPerPixel;
    const offset = byColumn ? row - this.area.rows[0] : column - this.area.columns[0];
    let pixel = this.#pixelAt(row, column);
    for (let i = 0, end = perPixel - (offset % perPixel); i < stretch.length; end += perPixel) {
      const stop = Math.min(end, stretch.length);
      let most = distances[pixel];
      let best = -1;
      for (; i < stop; i++) {
        const far = distance(stretch[i], centre);
        if (far <= most || Number.isNaN(most)) continue;
        most = far;
        best = i;
      }
      if (best >= 0) {
        distances[pixel] = most;
        values[pixel] = stretch[best];
        places[pixel] = row * planeColumns + column + best * (byColumn ? planeColumns : 1);
      }
      pixel += byColumn ? width : 1;
    }
  }

  /** Walks `part` in the order in which it is stored. */
  async read(part: PlaneArea, watch: Watch): Promise<void> {
    if (span(part.rows) <= 0 || span(part.columns) <= 0) return;
    const view = areaOf(this.matrix, part);
    const [rowStride, columnStride] = stridesOf(view);
    const byColumn = view.shape[0] > 1 && (view.shape[1] === 1 || rowStride < columnStride);
    const [outer, inner] = byColumn
      ? (['columns', 'rows'] as const)
      : (['rows', 'columns'] as const);
    const [firstLine] = part[outer];
    const [lineStart, lineEnd] = part[inner];
    await scan(byColumn ? permute(view, [1, 0]) : view, watch, (values, start) => {
      let line = firstLine + Math.floor(start / (lineEnd - lineStart));
      let along = lineStart + (start % (lineEnd - lineStart));
      for (let i = 0; i < values.length;) {
        const count = Math.min(lineEnd - along, values.length - i);
        const stretch = values.subarray(i, i + count);
        if (byColumn) this.#offerAll(stretch, along, line, true);
        else this.#offerAll(stretch, line, along, false);
        i += count;
        along += count;
        if (along < lineEnd) continue;
        along = lineStart;
        line++;
      }
    });
  }
}

/** Halved, so that only an infinite value is infinitely far. */
const distance = (value: number, centre: number): number => Math.abs(value * 0.5 - centre * 0.5);

/** The whole matrix at a fixed, fine resolution, so that zooming need not read it all again. */
export async function overviewOf(matrix: Tensor, centre: number, watch: Watch): Promise<ValueTile> {
  const [rows, columns] = matrix.shape;
  const height = Math.min(rows, Math.floor(OVERVIEW_PIXELS / Math.min(columns, OVERVIEW_WIDTH)));
  const width = Math.floor(OVERVIEW_PIXELS / height);
  const area: PlaneArea = { rows: [0, rows], columns: [0, columns] };
  const extremes = new Extremes(matrix, area, centre, [
    Math.ceil(rows / height),
    Math.ceil(columns / width),
  ]);
  await extremes.read(area, watch);
  return extremes.tile;
}

export async function valueTile(
  matrix: Tensor,
  { rows, columns, height, width }: PlaneArea & { height: number; width: number },
  centre: number,
  overview: () => Promise<ValueTile>,
  watch: Watch,
): Promise<ValueTile> {
  const area = { rows, columns };
  const perPixel = (range: number[], pixels: number): number =>
    Math.ceil(span(range) / Math.min(Math.max(pixels || 1, 1), MAX_TILE_SIDE));
  const asked = [perPixel(rows, height), perPixel(columns, width)];
  if (span(rows) * span(columns) <= MAX_DIRECT_CELLS) {
    const extremes = new Extremes(matrix, area, centre, asked);
    await extremes.read(area, watch);
    return extremes.tile;
  }

  const coarse = await overview();
  const steps = [coarse.rowsPerPixel, coarse.columnsPerPixel];
  // A pixel of this size holds at least one whole pixel of the overview, so it is never left empty.
  const sizes = asked.map((size, axis) => Math.max(size, 2 * steps[axis] - 1));
  const extremes = new Extremes(matrix, area, centre, sizes);
  // The last pixel of an axis may be short, so it is read, like the edges that cut the overview.
  const [[top, bottom], [left, right]] = [rows, columns].map(([start, end], axis) => {
    const step = steps[axis];
    const rest = (end - start) % sizes[axis];
    const last = rest < 2 * step - 1 ? end - rest : end;
    const first = Math.min(Math.ceil(start / step) * step, end);
    return [first, Math.max(first, Math.floor(last / step) * step)];
  });
  const planeColumns = matrix.shape[1];
  for (let y = top / steps[0]; y < bottom / steps[0]; y++) {
    for (let x = left / steps[1]; x < right / steps[1]; x++) {
      const place = coarse.places[y * coarse.width + x];
      const row = Math.floor(place / planeColumns);
      extremes.offer(coarse.values[y * coarse.width + x], row, place - row * planeColumns);
    }
  }
  await extremes.read({ rows: [rows[0], top], columns }, watch);
  await extremes.read({ rows: [bottom, rows[1]], columns }, watch);
  await extremes.read({ rows: [top, bottom], columns: [columns[0], left] }, watch);
  await extremes.read({ rows: [top, bottom], columns: [right, columns[1]] }, watch);
  return extremes.tile;
}
