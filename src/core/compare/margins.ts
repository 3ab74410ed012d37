import { MIN_LINE_VALUES } from './rules';
import type { KeptScales } from './scanner';
import { addInto, emptyMargin, intoMeans, type Margin, type Survey } from './survey';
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

/** A copy, unless it is the whole: a view would take all its buffer to another thread. */
const partOf = (means: Float64Array | undefined, start: number, length: number) =>
  means?.length === length ? means : means?.slice(start, start + length);

/** Joins the surveys of tiles, given in order, into what is known of whole lines and columns. */
export class Margins {
  readonly tiles: TileSummary[] = [];
  worstLine = { line: 0, ratio: 0 };
  /** How far the sum of |ref| is from 1, in the line where it is furthest. */
  distanceFromOne = 0;
  #lineMeans: Float64Array | undefined;
  readonly #keepsColumns: boolean;
  #columns: Margin | undefined;
  #columnMeans: Float64Array | undefined;
  /** The tiles so far of the lines that are being summed. */
  readonly #band: { tile: Block; mismatches: Mismatches; neededScales: Float64Array }[] = [];
  #bandSums: Survey['lines'] | undefined;

  constructor(
    readonly whole: Block,
    firstTile: Block = whole,
  ) {
    const keeps = (axis: 'lines' | 'columns', across: 'lines' | 'columns'): boolean =>
      whole[axis] <= MAX_KEPT_MEANS || firstTile[across] < whole[across];
    if (keeps('lines', 'columns')) this.#lineMeans = new Float64Array(whole.lines);
    this.#keepsColumns = keeps('columns', 'lines');
  }

  add({ tile, lines, columns, mismatches }: Survey): void {
    if (this.#keepsColumns && columns && !this.#columns && tile.columns === this.whole.columns) {
      this.#columns = columns;
    } else if (this.#keepsColumns && columns) {
      this.#columns ??= emptyMargin(this.whole.columns);
      addInto(this.#columns.weights, columns.weights, tile.column);
      addInto(this.#columns.live, columns.live, tile.column);
    }
    const sums = (this.#bandSums ??= lines);
    if (sums !== lines) {
      for (const key of ['weights', 'live', 'excesses'] as const) addInto(sums[key], lines[key]);
    }
    this.#band.push({ tile, mismatches, neededScales: lines.neededScales });
    if (tile.column + tile.columns === this.whole.columns) this.#settleLines(tile, sums);
  }

  scales(tile: Block, isRelative: boolean): KeptScales {
    this.#columnMeans ??= this.#columns && intoMeans(this.#columns);
    this.#columns = undefined;
    return {
      tile,
      isRelative,
      lines: partOf(this.#lineMeans, tile.line, tile.lines),
      columns: this.whole.lines === 1 ? null : partOf(this.#columnMeans, tile.column, tile.columns),
    };
  }

  /** Drops the means if one tile can give them again, so that a dump's many rows keep little. */
  shed(): void {
    if (this.tiles.length === 1) this.#lineMeans = this.#columns = this.#columnMeans = undefined;
  }

  /** How many values `shed` would free, at most. */
  get sheddable(): number {
    return this.tiles.length === 1 ? this.whole.lines + 2 * this.whole.columns : 0;
  }

  #settleLines(band: Block, sums: Survey['lines']): void {
    for (let line = 0; line < band.lines; line++) {
      const weight = sums.weights[line];
      if (weight !== 0) this.distanceFromOne = Math.max(this.distanceFromOne, Math.abs(weight - 1));
      if (sums.live[line] < MIN_LINE_VALUES) continue;
      const error = ratio(sums.excesses[line], weight);
      if (error > this.worstLine.ratio) this.worstLine = { line: band.line + line, ratio: error };
    }
    const means = intoMeans(sums);
    this.#lineMeans?.set(means, band.line);
    this.#bandSums = undefined;
    for (const { tile, neededScales, mismatches } of this.#band.splice(0)) {
      this.tiles.push({
        tile,
        mismatches,
        needsColumns: neededScales.some((needed, line) => needed > means[line]),
        needsScale: neededScales.some((needed) => needed > 0),
      });
    }
  }
}
