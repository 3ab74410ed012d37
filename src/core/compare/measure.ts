import { InputError } from '../errors';
import { readValues } from '../tensor/read';
import { describeType, elementCount } from '../tensor/tensor';
import { grossPart, type GrossPart } from './gross';
import { areHidden, loudnessOf, standApart } from './loud';
import { Margins } from './margins';
import type { Pair } from './pair';
import { resolveRules, type Rules } from './rules';
import { Scanner, type Job, type KeptScales, type Outliers } from './scanner';
import { commonShape, lineLength } from './shapes';
import type { Survey } from './survey';
import { CHUNK_ELEMENTS, tilesOf, wholeBlock, type Block } from './tiles';
import { addMismatches, addTotals, emptyTotals, noMismatches } from './totals';
import type { Mismatches, Totals } from './totals';

/** Works through the tiles of a job, on any threads, and yields their results in order. */
export interface TileWorkers {
  surveys(tiles: Block[]): AsyncIterable<Survey>;
  outliers(scales: KeptScales[]): AsyncIterable<Outliers>;
}

export interface CompareOptions {
  signal?: AbortSignal;
  workers?: (job: Job) => TileWorkers;
  /** Told of each stretch of elements that the first pass has done. */
  onProgress?: (elements: number) => void;
  /** Leaves the mismatches uncounted where the sum over the tensor already fails. */
  stopsAtFailure?: boolean;
}

/** The figures behind a verdict. */
export interface Measurement {
  job: Job;
  shape: readonly number[];
  totals: Totals;
  margins: Margins;
  mismatches: Mismatches;
  isDistribution: boolean;
  /** The r that the element rule needs, where that is more than the rules' own. */
  neededRelative: number;
  /** Looked for only where it could change the verdict or the smallest limit. */
  gross?: GrossPart;
  /** The same without the loudest values, where those would hide the errors of the others. */
  quiet?: Measurement;
}

const SQUARABLE_RANGE = 2 ** 400;
/** A distribution that was rounded, or summed in f32, misses 1 by up to this or by r. */
const SUM_SLACK = 1e-3;
/** Such as padding, above a mask, above an outlier. */
const MAX_LOUD_LEVELS = 3;

const hasRelativeRules = ({ scoped, defaultRelative }: Rules): boolean =>
  scoped || defaultRelative !== null;

function thisThread(job: Job, signal?: AbortSignal): TileWorkers {
  const scanner = new Scanner(job, signal);
  return {
    async *surveys(tiles) {
      for (const tile of tiles) yield await scanner.survey(tile);
    },
    async *outliers(scales) {
      for (const kept of scales) yield await scanner.outliers(kept);
    },
  };
}

function checkCompanions({ got, marks, magnitude }: Pair, shape: readonly number[]): void {
  if (marks && marks.length !== elementCount(shape)) {
    throw new RangeError(`${got.name}: ${marks.length} marks for ${describeType(got)}`);
  }
  if (magnitude && !commonShape(magnitude.shape, shape)) {
    throw new InputError({
      place: `the magnitude of "${got.name}"`,
      expected: `the shape [${shape.join(', ')}]`,
      found: describeType(magnitude),
    });
  }
}

/** For lines too short to have sums of their own. */
async function shortLinesSumToOne(pair: Pair, length: number, slack: number): Promise<boolean> {
  const count = elementCount(pair.ref.shape);
  const buffer = new Float64Array(Math.floor(CHUNK_ELEMENTS / length) * length);
  for (let start = 0; start < count; start += buffer.length) {
    const values = await readValues(
      pair.ref,
      start,
      Math.min(buffer.length, count - start),
      buffer,
    );
    for (let line = 0; line < values.length; line += length) {
      let sum = 0;
      for (let at = line; at < line + length; at++) sum += values[at];
      if (sum !== 0 && !(Math.abs(sum - 1) <= slack)) return false;
    }
  }
  return true;
}

async function holdsDistributions(
  { pair, rules, whole }: Job,
  length: number,
  { max }: Totals,
  margins: Margins,
): Promise<boolean> {
  const slack = Math.max(SUM_SLACK, rules.defaultRelative ?? 0, Math.min(rules.relative, 0.02));
  if (pair.magnitude || max.negativeRef > 0 || max.absRef > 1 + slack) return false;
  return length === whole.columns
    ? margins.distanceFromOne <= slack
    : shortLinesSumToOne(pair, length, slack);
}

async function measureJob(
  job: Job,
  shape: readonly number[],
  options: CompareOptions,
): Promise<Measurement> {
  const workers = options.workers?.(job) ?? thisThread(job, options.signal);
  const tiles = tilesOf(job.whole, [job.pair.got, job.pair.ref]);
  const totals = emptyTotals();
  const margins = new Margins(job.whole, tiles[0]);
  const grossShares = new Map<Block, number>();
  for await (const survey of workers.surveys(tiles)) {
    addTotals(totals, survey.totals);
    margins.add(survey);
    grossShares.set(survey.tile, survey.totals.max.grossShare);
    options.onProgress?.(survey.tile.lines * survey.tile.columns);
  }

  const peak = Math.min(Math.max(totals.max.weight, totals.largestError.error), Number.MAX_VALUE);
  if (job.unit === 1 && peak > 0 && (peak > SQUARABLE_RANGE || peak < 1 / SQUARABLE_RANGE)) {
    const unit = 2 ** Math.min(1000, -Math.floor(Math.log2(peak)));
    return measureJob({ ...job, unit }, shape, { ...options, onProgress: undefined });
  }

  const hasElementRule = hasRelativeRules(job.rules);
  const isDistribution =
    hasElementRule &&
    margins.tiles.some(({ needsScale }) => needsScale) &&
    (await holdsDistributions(job, lineLength(shape), totals, margins));
  const mismatches = noMismatches();
  const doubtful: KeptScales[] = [];
  const needsOutliers = (job.rules.scoped && !options.stopsAtFailure) || passesInSum(job, totals);
  for (const summary of margins.tiles) {
    const isDoubtful = isDistribution ? summary.needsScale : summary.needsColumns;
    const isJudged = hasElementRule && isDoubtful;
    if (isJudged && needsOutliers) {
      doubtful.push(margins.scales(summary.tile, isDistribution));
    }
    if (!(isJudged && job.rules.scoped)) addMismatches(mismatches, summary.mismatches);
  }
  let neededRelative = 0;
  for await (const found of workers.outliers(doubtful)) {
    if (job.rules.scoped) addMismatches(mismatches, found.mismatches);
    neededRelative = Math.max(neededRelative, found.neededRelative);
  }
  const measurement = { job, shape, totals, margins, mismatches, isDistribution, neededRelative };
  if (!hasElementRule || !needsOutliers) return measurement;
  return { ...measurement, gross: await grossPart(measurement, grossShares, options.signal) };
}

const passesInSum = ({ rules }: Job, { sum }: Totals): boolean =>
  sum.excess <= rules.relative * sum.weight;

async function withoutLoud(
  { job, shape, totals }: Measurement,
  options: CompareOptions,
  levels = MAX_LOUD_LEVELS,
): Promise<Measurement | undefined> {
  const loudness = levels > 0 ? loudnessOf(totals, job.unit) : undefined;
  if (!loudness) return undefined;
  const step = Math.max(job.rules.step, loudness.step);
  const rules = { ...job.rules, loudFrom: loudness.from, step, nmse: null };
  const rest = await measureJob({ ...job, rules, unit: 1 }, shape, options);
  const quiet = standApart(rest.totals, loudness)
    ? await withoutLoud(rest, options, levels - 1)
    : undefined;
  return areHidden(rest.totals, rest.job.unit, loudness) ? { ...rest, quiet } : quiet;
}

/** A measurement, and then those of its ever quieter values. */
export const levelsOf = (measurement?: Measurement): Measurement[] =>
  measurement ? [measurement, ...levelsOf(measurement.quiet)] : [];

/** Undefined where the shapes do not fit. Other `rules` judge a copy that is held in wider types. */
export async function measure(
  pair: Pair,
  options: CompareOptions = {},
  rules = resolveRules(pair.got.dtype, pair.ref.dtype, pair.limits),
): Promise<Measurement | undefined> {
  const shape = commonShape(pair.got.shape, pair.ref.shape);
  if (!shape) return undefined;
  checkCompanions(pair, shape);
  const all = await measureJob({ pair, rules, whole: wholeBlock(shape), unit: 1 }, shape, options);
  if (!hasRelativeRules(rules) || pair.magnitude) return all;
  return { ...all, quiet: await withoutLoud(all, { ...options, onProgress: undefined }) };
}
