import { ulpMeter } from './float-grid';
import { levelsOf, type Measurement } from './measure';
import { ELEMENT_FACTOR } from './rules';

/** Masks are left as they are: matching them must not excuse limits that allow any live value. */
function zerosSurelyFail(all: Measurement, part: Measurement): boolean {
  const { rules, pair, unit } = all.job;
  const { sum, max } = part.totals;
  if (max.absRef < rules.flushBelow) return false;
  const { relative, step, flushBelow, ulp, nmse } = rules;
  const failsTensor = sum.absRef - sum.live * Math.max(step, flushBelow) > relative * sum.weight;
  const failsElement = max.absRef - step > 2 * ELEMENT_FACTOR * relative * max.weight;
  // Sums of huge values overflow, and then only r itself is left to go by.
  const failsUnsummed = sum.absRef === Infinity && !pair.magnitude && relative < 1;
  return (
    (rules.scoped && (failsTensor || failsElement || failsUnsummed)) ||
    rules.closeness.some(({ atol, rtol }) => max.absRef - rtol * max.weight > atol) ||
    (ulp !== null && ulpMeter(rules.grid)(0, max.absRef, max.absRef) > ulp) ||
    (nmse !== null &&
      sum.refSquares * (unit / part.job.unit) ** 2 > nmse * all.totals.sum.weightSquares)
  );
}

export const holdsOnlyZeros = ({ totals: { sum, max } }: Measurement): boolean =>
  max.absRef === 0 && sum.demanded === 0;

/** Why a row that did not fail could not have failed either. */
export function vacuity(measurement: Measurement): string | undefined {
  const { job, totals } = measurement;
  if (totals.sum.count === 0) return 'No element was compared.';
  if (job.pair.sameSource) return 'Both sides come from the same source, so they cannot differ.';
  if (holdsOnlyZeros(measurement)) {
    if (job.pair.limits.zeros === 'expected') return undefined;
    return 'The reference has no finite, non-zero value, so a kernel that does nothing would pass.';
  }
  const unchecked = levelsOf(measurement).find(
    (part) =>
      part.totals.max.absRef > (part === measurement ? 0 : part.job.rules.step) &&
      !zerosSurelyFail(measurement, part),
  );
  if (!unchecked) return undefined;
  const zeros = unchecked === measurement ? 'zeros' : 'zeros, apart from its loud values,';
  return `An output of ${zeros} would meet the limit (${job.rules.text}).`;
}
