import { limitText } from '../protocol/number-text';
import { toFigure, type Comparison } from '../protocol/result';
import { describeType, elementCount } from '../tensor/tensor';
import { measure, type CompareOptions, type Measurement } from './measure';
import type { Pair } from './pair';
import { failureOf, nmseOf, relativeForElements, relativeForSums } from './reasons';
import { resolveRules, type Rules } from './rules';
import { ratio, type Totals } from './totals';
import { vacuity } from './vacuous';

export type { CompareOptions, Measurement } from './measure';

export interface Assessment {
  comparison: Comparison;
  /** The one that decided. Undefined where the shapes do not fit. */
  measurement?: Measurement;
  /** Of all values, which is another one where only the quiet ones fail. */
  overall?: Measurement;
}

const limitOf = ({ text, scoped, relative }: Rules): Comparison['limit'] => ({
  text,
  relL1: scoped ? relative : null,
});

/** A failing row with nothing to measure, such as one whose other side is missing. */
export const unmeasured = (reason: string, count: number, rules?: Rules): Comparison => ({
  verdict: 'fail',
  reason,
  count,
  mismatches: count,
  unwritten: 0,
  relL1: 'NaN',
  relRms: 'NaN',
  maxAbs: 'NaN',
  meanAbsRef: 'NaN',
  nonFinite: { got: 0, ref: 0 },
  limit: rules ? limitOf(rules) : { text: '', relL1: null },
});

function cosineOf({ sum }: Totals): number {
  if (sum.errorSquares === 0) return 1;
  const gotSquares = sum.refSquares + 2 * sum.deltaByRef + sum.errorSquares;
  if (!(gotSquares > 0 && sum.refSquares > 0)) return 0;
  const cosine =
    (sum.refSquares + sum.deltaByRef) / Math.sqrt(gotSquares) / Math.sqrt(sum.refSquares);
  return Math.max(-1, Math.min(1, cosine));
}

function figuresOf(measurement: Measurement): Omit<Comparison, 'verdict' | 'mismatches'> {
  const { job, totals } = measurement;
  const { sum } = totals;
  // A figure over the finite values alone would look better than the row is.
  const figure = (value: number) => toFigure(sum.nonFinite + sum.unwritten > 0 ? NaN : value);
  return {
    count: sum.count,
    unwritten: sum.unwritten,
    relL1: figure(ratio(sum.error, sum.weight)),
    relRms: figure(Math.sqrt(nmseOf(measurement))),
    maxAbs: figure(Math.max(totals.largestError.error, 0)),
    meanAbsRef: toFigure(
      sum.nonFinite > 0 || (sum.live === 0 && sum.unwritten > 0)
        ? NaN
        : sum.absRef / Math.max(sum.live, 1),
    ),
    nonFinite: { got: sum.nonFiniteGot, ref: sum.nonFiniteRef },
    cosine: figure(cosineOf(totals)),
    maxUlp: figure(totals.max.ulp),
    limit: limitOf(job.rules),
  };
}

async function defaultsWouldFail(measurement: Measurement, options: CompareOptions) {
  const { job, totals } = measurement;
  const { relative, defaultRelative, scoped } = job.rules;
  if (totals.largestError.error <= 0) return false;
  if (defaultRelative === null || relativeForSums(measurement) > defaultRelative) return true;
  if (relative <= defaultRelative)
    return !scoped && relativeForElements(measurement) > defaultRelative;
  const { nonFinite, subnormals } = job.pair.limits;
  const strict = await measure(
    { ...job.pair, limits: { nonFinite, subnormals } },
    { ...options, onProgress: undefined },
  );
  return strict !== undefined && (await failureOf(strict)) !== undefined;
}

/** For a row that meets its limits. */
async function verdictOf(
  measurement: Measurement,
  options: CompareOptions,
): Promise<Pick<Comparison, 'verdict' | 'reason'>> {
  const emptiness = vacuity(measurement);
  if (emptiness) return { verdict: 'vacuous', reason: emptiness };
  if (!(await defaultsWouldFail(measurement, options))) return { verdict: 'pass' };
  const { defaultRelative } = measurement.job.rules;
  const defaults = defaultRelative === null ? 'equal values' : limitText(defaultRelative);
  const reason = `Passes by its own limits; the defaults (${defaults}) would fail it.`;
  return { verdict: 'pass', reason };
}

/** `compare`, with the figures that detail and diagnosis build on. */
export async function assess(pair: Pair, options: CompareOptions = {}): Promise<Assessment> {
  const overall = await measure(pair, options);
  if (!overall) {
    const { got, ref, limits } = pair;
    const reason = `The shapes differ: got ${describeType(got)}, expected ${describeType(ref)}.`;
    const rules = resolveRules(got.dtype, ref.dtype, limits);
    return { comparison: unmeasured(reason, elementCount(ref.shape), rules) };
  }
  const failure = await failureOf(overall);
  const measurement = failure?.measurement ?? overall;
  const verdict = failure
    ? { verdict: 'fail' as const, reason: failure.reason }
    : await verdictOf(overall, options);
  const mismatches = measurement.mismatches.count;
  return { comparison: { ...verdict, mismatches, ...figuresOf(overall) }, measurement, overall };
}

/** The one place that decides whether two tensors agree. */
export async function compare(pair: Pair, options?: CompareOptions): Promise<Comparison> {
  return (await assess(pair, options)).comparison;
}
