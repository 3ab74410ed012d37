import type { Tensor } from '../tensor/tensor';
import { Chunk, type Scales } from './chunk';
import type { Pair } from './pair';
import type { Rules } from './rules';
import { BATCH_ELEMENTS, SimdPass, suitsSimd } from './simd';
import { emptySurvey, intoMeans, surveyChunk, tallyMismatches, type Survey } from './survey';
import { TileReader, type Readers } from './tile-reader';
import { chunksOf, type Block } from './tiles';
import { noMismatches, type Mismatches } from './totals';
import type { VerdictVisitor } from './verdicts';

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
  /** All that the tile has, where the element rule decides. */
  mismatches: Mismatches;
  neededRelative: number;
}

/** Whether one SIMD pass finds all of a job's mismatches. */
function suitsOnePass(job: Job): boolean {
  const { scoped, closeness, ulp } = job.rules;
  return suitsSimd(job) && !(scoped && (closeness.length > 0 || ulp !== null));
}

/** Does the two passes of a comparison on one tile at a time. */
export class Scanner {
  #chunk: Chunk | undefined;

  constructor(
    readonly job: Job,
    readonly signal?: AbortSignal,
  ) {}

  async survey(tile: Block): Promise<Survey> {
    const survey = emptySurvey(tile, this.job.whole);
    const simd = suitsSimd(this.job) ? SimdPass.begin(this.job, tile) : undefined;
    for await (const chunk of this.#chunks(tile, simd)) surveyChunk(chunk, this.job.unit, survey);
    simd?.finishSurvey(survey);
    return survey;
  }

  async outliers(kept: KeptScales): Promise<Outliers> {
    const { job } = this;
    const scales = await this.complete(kept);
    const found = { mismatches: noMismatches(), neededRelative: 0 };
    const simd = suitsOnePass(job) ? SimdPass.begin(job, kept.tile, scales) : undefined;
    for await (const chunk of this.#chunks(kept.tile, simd)) {
      found.neededRelative = Math.max(found.neededRelative, chunk.markOutliers(scales));
      tallyMismatches(chunk, found.mismatches);
    }
    simd?.finishOutliers(found);
    return found;
  }

  /** Goes through parts of a tile with every rule applied. Each chunk replaces the last. */
  async *judged(scales: Scales, parts: Block[], simd?: SimdPass): AsyncGenerator<Chunk> {
    for (const part of parts) {
      for await (const chunk of this.#chunks(part, simd)) {
        chunk.markOutliers(scales);
        yield chunk;
      }
    }
  }

  async visitVerdicts(scales: Scales, parts: Block[], visit: VerdictVisitor): Promise<void> {
    const { job } = this;
    // The element rule is applied in the second pass, and all others in the first.
    const simd = suitsOnePass(job)
      ? SimdPass.begin(job, scales.tile, job.rules.scoped ? scales : undefined, visit)
      : undefined;
    for await (const chunk of this.judged(scales, parts, simd)) visit(chunk.verdicts());
    simd?.release();
  }

  /** Yields the lines that `simd` leaves. */
  async *#chunks(tile: Block, simd?: SimdPass): AsyncGenerator<Chunk> {
    const { pair, rules, whole } = this.job;
    const open = (side: Tensor) => TileReader.open(side, tile, whole);
    const readers: Readers = [await open(pair.got), await open(pair.ref)];
    if (pair.magnitude) readers.push(await open(pair.magnitude));
    for (const batch of simd ? chunksOf(tile, BATCH_ELEMENTS) : [tile]) {
      this.signal?.throwIfAborted();
      const rest = simd ? await simd.scan(batch, readers[0], readers[1]) : batch;
      for (const block of rest ? chunksOf(rest) : []) {
        this.signal?.throwIfAborted();
        const length = block.lines * block.columns;
        if (!this.#chunk || this.#chunk.capacity < length)
          this.#chunk = new Chunk(pair, rules, whole, length);
        await this.#chunk.load(block, readers);
        yield this.#chunk;
      }
    }
    for (const reader of readers) reader?.close();
  }

  async complete(kept: KeptScales): Promise<Scales> {
    if (kept.lines && kept.columns !== undefined) {
      return { ...kept, lines: kept.lines, columns: kept.columns };
    }
    const { lines, columns } = await this.survey(kept.tile);
    return {
      ...kept,
      lines: kept.lines ?? intoMeans(lines),
      columns: kept.columns ?? (columns && intoMeans(columns)),
    };
  }
}
