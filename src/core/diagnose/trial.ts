import { measure, type Measurement } from '../compare/measure';
import { MARK } from '../compare/pair';
import { failureOf, loudText } from '../compare/reasons';
import { resolveRules, type Rules } from '../compare/rules';
import { fitsF32 } from '../compare/simd';
import { ratio } from '../compare/totals';
import type { Values } from '../dtypes';
import { bytesOf } from '../dtypes/typed-view';
import type { Limits } from '../protocol/limits';
import { countOf, countText, percentText } from '../protocol/number-text';
import { memoryTensor } from '../tensor/tensor';
import type { Numbers } from './numbers';
import type { Move } from './reference';
import type { Sample } from './sample';
import { copyOf, scratch } from './scratch';
import { STANDING, type Cause } from './subject';

/** The sides of a sample with a fault undone. An element that is NaN on either is left out. */
interface Corrected {
  got?: Float64Array;
  ref?: Float64Array;
}

/** Fewer could fit one of the many hypotheses by chance. */
const MIN_MENDED = { ofAll: 2, ofPart: 8 };
/** Above this, values agree by chance too often for part of a row to prove anything. */
const MAX_CHANCE = 0.25;
const MIN_ERROR_SHARE = 0.95;
/** Almost anything that is fitted brings a near miss under its limit. */
const MAX_ERROR_LEFT = 0.25;

interface Outcome {
  passes: boolean;
  /** Takes a pass of its own, which few callers need. */
  mismatches(): Promise<number>;
  relL1: number;
  /** The elements that took part. */
  tried: number;
  /** The NaNs and infinities of the output that still fail. */
  nonFinite: number;
}

/** What is left out stays 0 on both sides, which enters no sum. */
function finiteSides(sample: Sample, corrected: Corrected, dtype: 'f32' | 'f64', rules: Rules) {
  const { got = sample.got, ref = sample.ref } = corrected;
  const { marks, length } = sample;
  const Type = dtype === 'f32' ? Float32Array : Float64Array;
  const gotCopy = scratch<Values>(Type, length);
  const refCopy = scratch<Values>(Type, length);
  let tried = 0;
  let nonFinite = 0;
  for (let at = 0; at < length; at++) {
    if (Number.isFinite(got[at]) && Number.isFinite(ref[at])) {
      gotCopy[at] = got[at];
      refCopy[at] = ref[at];
      tried++;
    } else if (marks[at] === MARK.compared) {
      if (rules.matchNonFinite && Object.is(got[at], ref[at])) tried++;
      else if (!Number.isFinite(got[at])) nonFinite++;
    }
  }
  return { gotCopy, refCopy, tried, nonFinite };
}

/** Gives a corrected sample to the comparator, under the row's own rules unless `limits` are set. */
export async function judge(
  { measurement, subject }: Numbers,
  sample: Sample,
  corrected: Corrected,
  limits?: Limits,
): Promise<Outcome> {
  const { pair } = measurement.job;
  const rules = limits
    ? resolveRules(pair.got.dtype, pair.ref.dtype, limits)
    : measurement.job.rules;
  const dtype = fitsF32(pair.got.dtype) && fitsF32(pair.ref.dtype) ? 'f32' : 'f64';
  const { gotCopy, refCopy, tried, nonFinite } = finiteSides(sample, corrected, dtype, rules);
  const shape = [sample.length / sample.windows.lineLength, sample.windows.lineLength];
  const copy = {
    got: memoryTensor(pair.got.name, dtype, shape, bytesOf(gotCopy)),
    ref: memoryTensor(pair.ref.name, dtype, shape, bytesOf(refCopy)),
    magnitude:
      sample.magnitude && memoryTensor('magnitude', 'f64', shape, bytesOf(sample.magnitude)),
    limits: {},
  };
  const measureCopy = (stopsAtFailure: boolean) =>
    measure(copy, { signal: subject.signal, stopsAtFailure }, rules) as Promise<Measurement>;
  const measured = await measureCopy(true);
  let counted: Promise<Measurement> | undefined;
  return {
    passes: tried > 0 && (await failureOf(measured)) === undefined,
    mismatches: async () => (await (counted ??= measureCopy(false))).mismatches.count,
    relL1: ratio(measured.totals.sum.error, measured.totals.sum.weight),
    tried,
    nonFinite,
  };
}

const outcomes = new WeakMap<Sample, Outcome>();

export async function uncorrected(numbers: Numbers, sample: Sample): Promise<Outcome> {
  const outcome = outcomes.get(sample) ?? (await judge(numbers, sample, {}));
  outcomes.set(sample, outcome);
  return outcome;
}

/** What a passing outcome shows to pass: `the row`, or as much of it as took part. */
export function scopeText({ measurement }: Numbers, sample: Sample, { tried }: Outcome): string {
  if (measurement.job.rules.loudFrom < Infinity) {
    const quiet = `the values within ${loudText(measurement)}`;
    return tried === measurement.totals.sum.count ? quiet : `${quiet} that were tried`;
  }
  if (tried === measurement.totals.sum.count) return 'the row';
  const values = countOf(tried, 'value');
  return sample.windows.isWhole ? `the other ${values}` : `the ${values} that were tried`;
}

type Backing = Pick<Cause, 'standing' | 'breadth' | 'mendsNonFinite'>;

/** What a test showed of a hypothesis. */
export interface Support extends Backing {
  /** False where the correction holds only for the wrong values. */
  isEverywhere: boolean;
  /** The sentence that reports the test, given its subject, such as `Dividing by it`. */
  sentence: (correcting: string) => string;
}

/** The uncorrected sample, less what the correction leaves out, so that the two can be compared. */
function baselineOf(sample: Sample, { got = sample.got, ref = sample.ref }: Corrected): Corrected {
  const kept = copyOf(sample.got);
  for (let at = 0; at < kept.length; at++) {
    if (!(Number.isFinite(got[at]) && Number.isFinite(ref[at]))) kept[at] = NaN;
  }
  return { got: kept };
}

function onlyWhereWrong(sample: Sample, corrected: Corrected): Corrected {
  const sides = { got: copyOf(sample.got), ref: copyOf(sample.ref) };
  const { got = sample.got, ref = sample.ref } = corrected;
  for (const at of sample.wrong) {
    if (!(Number.isFinite(got[at]) && Number.isFinite(ref[at]))) continue;
    sides.got[at] = got[at];
    sides.ref[at] = ref[at];
  }
  return sides;
}

async function supportWhereWrong(
  numbers: Numbers,
  sample: Sample,
  corrected: Corrected,
): Promise<Support | undefined> {
  const wrong = await (await uncorrected(numbers, sample)).mismatches();
  const after = await judge(numbers, sample, onlyWhereWrong(sample, corrected));
  const left = after.passes ? 0 : await after.mismatches();
  const mended = wrong - left;
  if (mended < Math.max(MIN_MENDED.ofPart, wrong / 2)) return undefined;
  const tried = sample.windows.isWhole ? '' : ' that were tried';
  const effect = after.passes
    ? `there makes ${scopeText(numbers, sample, after)} pass`
    : `mends ${countText(mended)} of the ${countOf(wrong, 'wrong value')}${tried}`;
  return {
    standing: after.passes ? STANDING.confined : STANDING.partial,
    breadth: after.passes ? 1 : left / wrong,
    isEverywhere: false,
    sentence: (correcting) => `${correcting} ${effect}.`,
  };
}

export interface TestOptions {
  /** The correction must hold for the right values too. */
  everywhere?: boolean;
  minMended?: number;
  /** The share of the error that a correction may leave. */
  maxLeft?: number;
}

/** Tests a correction on all of a sample, and then on its wrong values alone. */
export async function test(
  numbers: Numbers,
  sample: Sample,
  corrected: Corrected,
  { everywhere = false, minMended = MIN_MENDED.ofAll, maxLeft = MAX_ERROR_LEFT }: TestOptions = {},
): Promise<Support | undefined> {
  const after = await judge(numbers, sample, corrected);
  const plain = await uncorrected(numbers, sample);
  const before =
    after.tried === plain.tried
      ? plain
      : await judge(numbers, sample, baselineOf(sample, corrected));
  if (before.passes) return undefined;
  if (after.passes) {
    if (sample.wrong.length < minMended || after.relL1 > maxLeft * before.relL1) return undefined;
    return {
      standing: STANDING.proven,
      isEverywhere: true,
      mendsNonFinite: after.nonFinite === 0 && numbers.measurement.totals.sum.nonFinite > 0,
      sentence: (correcting) => `${correcting} makes ${scopeText(numbers, sample, after)} pass.`,
    };
  }
  if (sample.wrong.length < MIN_MENDED.ofPart) return undefined;
  // An output of zeros has an error of 1, so no correction gets credit for coming down to that.
  const isClose = after.relL1 <= (1 - MIN_ERROR_SHARE) * Math.min(before.relL1, 1);
  const local =
    everywhere || numbers.chance > MAX_CHANCE
      ? undefined
      : await supportWhereWrong(numbers, sample, corrected);
  if (!isClose || local?.standing === STANDING.confined) return local;
  const left = after.relL1 / before.relL1;
  return {
    standing: STANDING.partial,
    breadth: left,
    isEverywhere: true,
    sentence: (correcting) =>
      `${correcting} removes ${percentText(Math.min(1 - left, 0.9999))} of the error, and the rest still fails.`,
  };
}

/**
 * Tries candidates on the glance until one makes it pass, and gives the best of them as the wide
 * sample shows it.
 */
export async function testBest<T, Tested extends { support: Support }>(
  numbers: Numbers,
  candidates: readonly T[],
  attempt: (sample: Sample, candidate: T) => Promise<Tested | undefined>,
): Promise<Tested | undefined> {
  let best: { candidate: T; tested: Tested } | undefined;
  for (const candidate of candidates) {
    const tested = await attempt(numbers.glance, candidate);
    if (!tested) continue;
    if (!best || tested.support.standing < best.tested.support.standing)
      best = { candidate, tested };
    if (tested.support.standing === STANDING.proven) break;
  }
  if (!best) return undefined;
  const wide = await numbers.wide();
  return wide === numbers.glance ? best.tested : attempt(wide, best.candidate);
}

export const testMoves = <T extends { move: Move }>(
  numbers: Numbers,
  candidates: readonly T[],
): Promise<{ candidate: T; support: Support } | undefined> =>
  testBest(numbers, candidates, async (sample, candidate) => {
    const ref = await (await numbers.reference()).moved(sample, candidate.move);
    const support = await test(numbers, sample, { ref });
    return support && { candidate, support };
  });

/** The parts of a cause that its test decides. */
export const backedBy = ({ standing, breadth, mendsNonFinite }: Support): Backing => ({
  standing,
  breadth,
  mendsNonFinite,
});

/** The subject of a sentence on a hypothesis. */
export const valuesText = ({ isEverywhere }: Support): string =>
  isEverywhere ? 'The values' : 'The wrong values';
