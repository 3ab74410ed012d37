import { MIN_LINE_VALUES } from './rules';
import type { KeptScales } from './scanner';
import { emptyMargin, meansOf, type Margin, type Survey } from './survey';
import type { Block } from './tiles';
import { ratio, type Mismatches } from './totals';

/** Beyond this many, the means are worked out again for the tiles that need them. */
const MAX_KEPT_MEANS = 1 << 20;

export interface TileSummary {
  tile: Block;
  mismatches: Mismatches;
  /** Whether an element needs more than its line's mean to pass, or needs any scale at all. */
  needsColumns: boolean;
  needsScale: boolean;
}

function addInto(sums: Float64Array, part: Float64Array, offset = 0): void {
  for (let at = 0; at < part.length; at++) sums[offset + at] += part[at];
}

/** Joins the surveys of tiles, given in order, into what is known of whole lines and columns. */
export class Margins {
  readonly tiles: TileSummary[] = [];
  worstLine = { line: 0, ratio: 0 };
  /** How far the sum of |ref| is from 1, in the line where it is furthest. */
  distanceFromOne = 0;
  readonly #lineMeans: Float64Array | undefined;
  readonly #columns: Margin | undefined;
  #columnMeans: Float64Array | undefined;
  #band: Pick<Survey, 'tile' | 'lines' | 'mismatches'>[] = [];

  constructor(
    readonly whole: Block,
    firstTile: Block = whole,
  ) {
    const keeps = (axis: 'lines' | 'columns', across: 'lines' | 'columns'): boolean =>
      whole[axis] <= MAX_KEPT_MEANS || firstTile[across] < whole[across];
    if (keeps('lines', 'columns')) this.#lineMeans = new Float64Array(whole.lines);
    if (whole.lines > 1 && keeps('columns', 'lines')) this.#columns = emptyMargin(whole.columns);
  }

  add({ tile, lines, columns, mismatches }: Survey): void {
    if (this.#columns && columns) {
      addInto(this.#columns.weights, columns.weights, tile.column);
      addInto(this.#columns.live, columns.live, tile.column);
    }
    this.#band.push({ tile, lines, mismatches });
    if (tile.column + tile.columns === this.whole.columns) this.#settleLines();
  }

  scales(tile: Block, isRelative: boolean): KeptScales {
    this.#columnMeans ??= this.#columns && meansOf(this.#columns);
    return {
      tile,
      isRelative,
      lines: this.#lineMeans?.slice(tile.line, tile.line + tile.lines),
      columns:
        this.whole.lines === 1
          ? null
          : this.#columnMeans?.slice(tile.column, tile.column + tile.columns),
    };
  }

  #settleLines(): void {
    const band = this.#band;
    this.#band = [];
    const [{ tile: first, lines: sums }, ...rest] = band;
    for (const { lines } of rest) {
      for (const key of ['weights', 'live', 'excesses'] as const) addInto(sums[key], lines[key]);
    }
    for (let line = 0; line < first.lines; line++) {
      const weight = sums.weights[line];
      if (weight !== 0) this.distanceFromOne = Math.max(this.distanceFromOne, Math.abs(weight - 1));
      if (sums.live[line] < MIN_LINE_VALUES) continue;
      const error = ratio(sums.excesses[line], weight);
      if (error > this.worstLine.ratio) this.worstLine = { line: first.line + line, ratio: error };
    }
    const means = meansOf(sums);
    this.#lineMeans?.set(means, first.line);
    for (const { tile, lines, mismatches } of band) {
      this.tiles.push({
        tile,
        mismatches,
        needsColumns: lines.neededScales.some((needed, line) => needed > means[line]),
        needsScale: lines.neededScales.some((needed) => needed > 0),
      });
    }
  }
}
