import type { Check } from '../../../core/case/checks';
import type { Value } from '../../../core/case/graph';
import { otherOutputs } from '../../../core/case/other-outputs';
import type { Pair } from '../../../core/compare/pair';
import { KernelscopeError } from '../../../core/errors';
import { comparePair } from '../comparing';
import type { Evaluation } from './evaluation';

export const FOLLOWS_OUTPUT =
  'The reference is made from the output that it checks, and every other output that was tried passes too.';

/** Whether the reference moves with the compared tensor, so that wrong contents pass as well. */
export async function followsOutput(
  evaluation: Evaluation,
  check: Check,
  reference: Value,
  settings: Omit<Pair, 'got' | 'ref'>,
): Promise<boolean> {
  const { signal } = evaluation.settings;
  let somePassed = false;
  for (const other of otherOutputs(check, reference)) {
    const trial = evaluation.branch();
    try {
      await trial.evaluate([other.got, other.reference]);
    } catch (error) {
      // A reference that refuses these contents does not pass them.
      if (error instanceof KernelscopeError && !signal.aborted) return false;
      throw error;
    }
    const [got, ref] = [other.got, other.reference].map((value) => trial.get(value).tensor);
    const pair = { ...settings, got, ref };
    const { verdict, nonFinite } = await comparePair(evaluation.context, pair, signal);
    // A NaN in the output fails against any reference, and so says nothing for this one.
    if (nonFinite.got > 0 || (other.isExtreme && nonFinite.ref > 0)) continue;
    if (verdict === 'fail') return false;
    somePassed = true;
  }
  return somePassed;
}
