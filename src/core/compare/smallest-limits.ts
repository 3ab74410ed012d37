import type { Limits } from '../protocol/limits';
import { roundUpLimit } from '../protocol/number-text';
import type { Assessment } from '.';
import type { Measurement } from './measure';
import { nmseOf, relativeForElements, relativeForSums } from './reasons';
import { resolveRules } from './rules';
import { vacuity } from './vacuous';

/** Those of the row's own limits that it misses, raised just enough. */
function raisedLimits(measurement: Measurement): Limits {
  const { job, totals } = measurement;
  const { rules, pair } = job;
  const raised: Limits = {};
  const relative = Math.max(relativeForSums(measurement), relativeForElements(measurement));
  if (rules.scoped && !(relative <= rules.relative)) raised.relL1 = roundUpLimit(relative);
  const hasTolerance = pair.limits.atol !== undefined || pair.limits.rtol !== undefined;
  if (hasTolerance && totals.max.neededAtol > (pair.limits.atol ?? 0)) {
    raised.atol = roundUpLimit(totals.max.neededAtol);
  }
  if (rules.ulp !== null && totals.max.ulp > rules.ulp) raised.ulp = Math.ceil(totals.max.ulp);
  const nmse = nmseOf(measurement);
  if (rules.nmse !== null && !(nmse <= rules.nmse)) raised.nmse = roundUpLimit(nmse);
  return raised;
}

/** Sets of limits that would each pass a failing row, leaving out any that would be vacuous. */
export function smallestLimits({ comparison, overall: measurement }: Assessment): Limits[] {
  if (comparison.verdict !== 'fail' || !measurement) return [];
  const { job, totals } = measurement;
  const { sum, largestError, max } = totals;
  if (sum.nonFinite + sum.unwritten + sum.readsOutput + sum.missingNan > 0) return [];
  const { got, ref, limits } = job.pair;
  const { exact, preset, ...own } = limits;
  const { nonFinite, subnormals, zeros } = limits;
  const raised = raisedLimits(measurement);
  const kept = { nonFinite, subnormals, zeros };
  const candidates: Limits[] = [
    Object.keys(raised).length > 0 && !exact && !preset
      ? { ...own, ...raised }
      : { ...kept, ulp: Math.ceil(max.ulp) },
    { ...kept, atol: roundUpLimit(Math.max(largestError.error, 0)) },
  ].map((each) =>
    Object.fromEntries(Object.entries<unknown>(each).filter(([, value]) => value !== undefined)),
  );
  const distinct = new Map(candidates.map((each) => [JSON.stringify(each), each]));
  return [...distinct.values()].filter((each) => {
    const isFinite = Object.values(each).every(
      (value) => typeof value !== 'number' || value < Infinity,
    );
    if (!isFinite) return false;
    const rules = resolveRules(got.dtype, ref.dtype, each);
    return vacuity({ ...measurement, job: { ...job, rules } }) === undefined;
  });
}
