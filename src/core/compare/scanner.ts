import { Chunk, type Scales } from './chunk';
import type { Pair } from './pair';
import type { Rules } from './rules';
import { emptySurvey, meansOf, surveyChunk, tallyMismatches, type Survey } from './survey';
import { chunksOf, type Block } from './tiles';
import { noMismatches, type Mismatches } from './totals';

/** Everything that a thread needs to work on tiles of one comparison. */
export interface Job {
  pair: Pair;
  rules: Rules;
  whole: Block;
  /** Brings f64 values into the range where their squares are finite and not zero. */
  unit: number;
}

/** The means of a tile, less those that were too many to keep. The tile holds all their values. */
export type KeptScales = Omit<Scales, 'lines' | 'columns'> &
  Partial<Pick<Scales, 'lines' | 'columns'>>;

export interface Outliers {
  /** All that the tile has, by the element rule or any other. */
  mismatches: Mismatches;
  neededRelative: number;
}

/** Does the two passes of a comparison on one tile at a time. */
export class Scanner {
  readonly #chunk: Chunk;

  constructor(
    readonly job: Job,
    readonly signal?: AbortSignal,
  ) {
    this.#chunk = new Chunk(job.pair, job.rules, job.whole);
  }

  async survey(tile: Block): Promise<Survey> {
    const survey = emptySurvey(tile, this.job.whole);
    for (const block of chunksOf(tile)) {
      surveyChunk(await this.#load(block), this.job.unit, survey);
    }
    return survey;
  }

  async outliers(kept: KeptScales): Promise<Outliers> {
    const scales = await this.#complete(kept);
    const found = { mismatches: noMismatches(), neededRelative: 0 };
    for (const block of chunksOf(kept.tile)) {
      const chunk = await this.#load(block);
      found.neededRelative = Math.max(found.neededRelative, chunk.markOutliers(scales));
      tallyMismatches(chunk, found.mismatches);
    }
    return found;
  }

  /** Goes through a part of a tile with every rule applied. Each chunk replaces the last. */
  async *judged(kept: KeptScales, part: Block): AsyncGenerator<Chunk> {
    const scales = await this.#complete(kept);
    for (const block of chunksOf(part)) {
      const chunk = await this.#load(block);
      chunk.markOutliers(scales);
      yield chunk;
    }
  }

  async #load(block: Block): Promise<Chunk> {
    this.signal?.throwIfAborted();
    await this.#chunk.load(block);
    return this.#chunk;
  }

  async #complete(kept: KeptScales): Promise<Scales> {
    if (kept.lines && kept.columns !== undefined) {
      return { ...kept, lines: kept.lines, columns: kept.columns };
    }
    const { lines, columns } = await this.survey(kept.tile);
    return {
      ...kept,
      lines: kept.lines ?? meansOf(lines),
      columns: kept.columns ?? (columns && meansOf(columns)),
    };
  }
}
