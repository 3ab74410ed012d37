import { STARTS_RIGHT, type Check } from '../../../core/case/checks';
import type { Evaluation } from './evaluation';
import { Judge, type Judgement } from './judge';

/** A row is one over all steps and values of `each`, at some of which a kernel may rightly rest. */
const rowOf = ({ stage, name }: Check): string =>
  JSON.stringify([stage.index, stage.context.armName, name]);

/** Whether the row would fail, had its stage stored nothing. */
async function needsStage(evaluation: Evaluation, { check, comparison }: Judgement) {
  if (!check.before || comparison.verdict === 'fail') return true;
  const unstored = { ...check, got: check.before, before: undefined, watched: [], replay: false };
  const [{ comparison: without }] = await new Judge(evaluation, [unstored]).all();
  return without.verdict === 'fail';
}

/**
 * The passing rows that an output meets before its stage runs, as when two stages compute the same
 * into one tensor, or an update in place is smaller than the limit.
 */
export async function idleRows(
  evaluation: Evaluation,
  judgements: readonly Judgement[],
): Promise<Judgement[]> {
  const needed = new Set<string>();
  for (const judgement of judgements) {
    const row = rowOf(judgement.check);
    if (!needed.has(row) && (await needsStage(evaluation, judgement))) needed.add(row);
  }
  return judgements.filter(
    ({ check, comparison }) => comparison.verdict === 'pass' && !needed.has(rowOf(check)),
  );
}

export async function withIdleRows(
  evaluation: Evaluation,
  judgements: readonly Judgement[],
): Promise<Judgement[]> {
  const idle = new Set(await idleRows(evaluation, judgements));
  return judgements.map((judgement) => {
    const comparison = {
      ...judgement.comparison,
      verdict: 'vacuous',
      reason: STARTS_RIGHT,
    } as const;
    return idle.has(judgement) ? { ...judgement, comparison } : judgement;
  });
}
