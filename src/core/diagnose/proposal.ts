import { smallestLimits } from '../compare/smallest-limits';
import type { Limits } from '../protocol/limits';
import type { Numbers } from './numbers';
import { judge } from './trial';

/** The first of these settings under which the row passes. Each takes the place of its limits. */
export async function passingLimits(
  numbers: Numbers,
  settings: Limits[],
): Promise<Limits | undefined> {
  const { nonFinite, subnormals } = numbers.measurement.job.pair.limits;
  const sample = await numbers.wide();
  for (const limits of settings) {
    if ((await judge(numbers, sample, {}, { nonFinite, subnormals, ...limits })).passes)
      return limits;
  }
  return undefined;
}

/** A sentence with the setting that accepts the row: one of `settings`, or else its smallest limit. */
export async function proposal(numbers: Numbers, settings: Limits[]): Promise<string> {
  const { measurement, subject } = numbers;
  const assessment = await subject.assess(measurement.job.pair);
  const limits = (await passingLimits(numbers, settings)) ?? smallestLimits(assessment).at(0);
  if (!limits) return '';
  const { nonFinite, subnormals, zeros, ...own } = measurement.job.pair.limits;
  const replaces = Object.entries<unknown>(own).some(
    ([key, value]) => value !== undefined && !(key in limits),
  );
  const text = subject.spell(limits);
  if (text === '') return ' If that is meant, use the default limits.';
  return ` If that is meant, set "${text}"${replaces ? ' in place of the present limits' : ''}.`;
}
