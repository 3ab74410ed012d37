import type { Fault } from '../../protocol/mutate';
import type { Observation } from '../coverage';

/** The innermost site of this kind around the fault. */
function around(
  observations: readonly Observation[],
  { file, edit }: Fault,
  event: Observation['event'],
): Observation | undefined {
  return observations
    .filter((site) => site.event === event && site.file === file)
    .filter(({ start, end }) => start <= edit.start && edit.end <= end)
    .sort((a, b) => a.end - a.start - (b.end - b.start))
    .at(0);
}

export const neverRan = (observations: readonly Observation[], fault: Fault): boolean =>
  around(observations, fault, 'ran')?.count === 0;

/** The one way that a dropped condition went, where it is a comparison that went only one. */
function onlyOutcome(observations: readonly Observation[], fault: Fault): string | undefined {
  const { dropped = fault.edit } = fault;
  const missing = observations.find(
    ({ file, start, end, event, count }) =>
      (event === 'true' || event === 'false') &&
      count === 0 &&
      file === fault.file &&
      start === dropped.start &&
      end === dropped.end,
  );
  return missing && String(missing.event === 'false');
}

/** What the inputs lack, as far as the clean runs show it. `isCleared`: the sanitizer found nothing in the mutant. */
export function explainSurvivor(
  observations: readonly Observation[],
  fault: Fault,
  isCleared: boolean,
): string {
  if (neverRan(observations, fault)) return 'The line never ran.';
  if (fault.operator === 'boundary' && around(observations, fault, 'equal')?.count === 0)
    return 'The two sides of the comparison were never equal.';
  const outcome = fault.operator === 'guard' ? onlyOutcome(observations, fault) : undefined;
  if (outcome) return `The condition was always ${outcome}.`;
  if (fault.operator === 'barrier')
    return isCleared
      ? 'The sanitizer found no race without it: the barrier may not be needed, or the work may be too small.'
      : 'No checked value moved past its limit without it.';
  const iterations = around(observations, fault, 'iterations')?.count;
  if (iterations === 0) return 'The loop never made an iteration.';
  if (iterations === 1) return 'The loop never made a second iteration.';
  return 'The line ran, and the change moved no checked value past its limit.';
}
