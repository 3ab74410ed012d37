import type { Measurement } from '../compare';
import { failureOf } from '../compare/reasons';
import { ELEMENT_FACTOR } from '../compare/rules';

/** Where masks or outliers are right, they only blur the faults of the other values. */
export async function withoutSoundLoud(all: Measurement): Promise<Measurement> {
  const { job, totals, quiet } = all;
  const { nonFinite, unwritten, readsOutput } = totals.sum;
  const { scoped, closeness, ulp, nmse } = job.rules;
  const hasOnlyRelativeRules = scoped && closeness.length === 0 && ulp === null && nmse === null;
  if (!quiet || !hasOnlyRelativeRules || nonFinite + unwritten + readsOutput > 0) return all;
  const error = totals.sum.excess - quiet.totals.sum.excess;
  const weight = totals.sum.weight - quiet.totals.sum.weight;
  const allowed = ELEMENT_FACTOR * job.rules.relative * quiet.job.rules.loudFrom;
  const isSound =
    error <= job.rules.relative * weight && Math.min(error, totals.largestError.error) <= allowed;
  return (isSound && (await failureOf(quiet))?.measurement) || all;
}
