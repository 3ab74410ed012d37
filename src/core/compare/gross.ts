import { INERT, type Chunk } from './chunk';
import { judgedChunks } from './judged';
import type { Measurement } from './measure';
import { CLEAR_ERROR, GROSS_ERROR, GROSS_RELATIVE, LINE_FACTOR } from './rules';
import { lineLength } from './shapes';
import { blocksOfRange, type Block } from './tiles';

const MIN_VALUES = 16;
/** Noise leaves far more clear errors than gross ones, so this share of gross ones marks a fault. */
const GROSS_AMONG_CLEAR = 2 / 3;
/** A reference value below this share of the largest may itself be only rounding. */
const NOISE = 2 ** -22;
/** In f16, an error below this share of the largest value may be what cancels, as in 1 + tanh(x). */
const HALF_NOISE = 2 ** -12;
const F16_MANTISSA_BITS = 10;
/** A column that is mostly wrong shows in any part of it. */
const SAMPLE = { parts: 4, elements: 1024 };

/** A line or a column in which most values are grossly wrong, or most of those that are off at all. */
export interface GrossPart {
  kind: 'line' | 'column';
  index: number;
  wrong: number;
  live: number;
}

function tally(
  chunk: Chunk,
  floors: { value: number; error: number },
  partOf: (flat: number) => number,
  [live, clear, wrong, audible]: Float64Array[],
): void {
  const { weights, excesses, length } = chunk;
  for (let at = 0; at < length; at++) {
    if (weights[at] === INERT) continue;
    const part = partOf(chunk.flatIndex(at));
    live[part]++;
    if (excesses[at] > CLEAR_ERROR * weights[at]) clear[part]++;
    if (!(weights[at] > floors.value && excesses[at] > GROSS_ERROR * weights[at])) continue;
    wrong[part]++;
    if (excesses[at] > floors.error) audible[part]++;
  }
}

/** A line that is half wrong is so in one of its tiles. */
function suspectLines(whole: Block, shares: ReadonlyMap<Block, number>): Block[] {
  const bands = [...shares].filter(([, share]) => share >= 1 / 2);
  const byStart = new Map(bands.map(([{ line, lines }]) => [line, { ...whole, line, lines }]));
  return [...byStart.values()];
}

function sampleOf(whole: Block): Block[] {
  const { parts, elements } = SAMPLE;
  if (whole.columns <= parts * elements) return [whole];
  return Array.from({ length: parts }, (_, part) => {
    const start = Math.floor((part * (whole.columns - elements)) / (parts - 1));
    return blocksOfRange(whole, start, start + elements);
  }).flat();
}

/** Whether the other rules need an r at which this one has lapsed. */
function failsAnyway({ totals: { sum }, margins, neededRelative }: Measurement): boolean {
  const needed = [sum.excess / sum.weight, margins.worstLine.ratio / LINE_FACTOR, neededRelative];
  return sum.nonFinite + sum.unwritten > 0 || needed.some((each) => each >= GROSS_RELATIVE);
}

/**
 * Sums are blind to the quiet values of a line with loud channels, and of packed quantities.
 * `shares` has each tile's largest share of gross errors in a line.
 */
export async function grossPart(
  measurement: Measurement,
  shares: ReadonlyMap<Block, number>,
  signal?: AbortSignal,
): Promise<GrossPart | undefined> {
  const { job, totals, shape } = measurement;
  const { whole, rules } = job;
  if (totals.max.grossShare === 0 || rules.relative >= GROSS_RELATIVE || failsAnyway(measurement))
    return undefined;
  const length = lineLength(shape);
  const kind = length < whole.columns ? 'column' : 'line';
  const [parts, blocks, partOf] =
    kind === 'line'
      ? [whole.lines, suspectLines(whole, shares), (flat: number) => Math.floor(flat / length)]
      : [length, sampleOf(whole), (flat: number) => flat % length];
  if (blocks.length === 0) return undefined;
  const { weight } = totals.max;
  const isHalf = rules.grid?.mantissaBits === F16_MANTISSA_BITS;
  const floors = { value: NOISE * weight, error: isHalf ? HALF_NOISE * weight : 0 };
  const counts = Array.from({ length: 4 }, () => new Float64Array(parts));
  for await (const chunk of judgedChunks(measurement, blocks, signal))
    tally(chunk, floors, partOf, counts);
  const [live, clear, wrong, audible] = counts;
  const index = wrong.findIndex(
    (count, at) =>
      (live[at] >= MIN_VALUES && 2 * count >= live[at]) ||
      audible[at] >= Math.max(MIN_VALUES, GROSS_AMONG_CLEAR * clear[at]),
  );
  return index < 0 ? undefined : { kind, index, wrong: wrong[index], live: live[index] };
}
