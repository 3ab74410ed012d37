import type { Pair } from '../../../core/compare/pair';
import { rowAllowances, type Allowance } from '../../../core/diagnose/budget';
import { commonFactorNote } from '../../../core/diagnose/common-factor';
import { limitsAsKeys } from '../../../core/protocol/limits-text';
import { figureText } from '../../../core/protocol/number-text';
import type { Comparison, Finding, Row } from '../../../core/protocol/result';
import { assessPair } from '../comparing';
import { pacer } from '../pacer';
import type { Evaluation } from './evaluation';
import type { Judge, Judgement } from './judge';
import type { Attribution } from './origins';

/** A row of the result, with all that the run knows of it. */
export interface JudgedRow extends Judgement, Attribution {
  row: Row;
}

/** The first failures get the larger samples, and experiments on the device. */
const LEADING_ROWS = 2;

const failsAlike = (a: Comparison, b: Comparison): boolean =>
  a.mismatches === b.mismatches && figureText(a.relL1) === figureText(b.relL1);

async function causesOf(
  evaluation: Evaluation,
  judgement: Judgement,
  allowance: Allowance,
  isLeading: boolean,
): Promise<Finding[]> {
  const [{ diagnose }, { stageFacts }] = await Promise.all([
    import('../../../core/diagnose'),
    import('./stage-facts'),
  ]);
  const { context, settings } = evaluation;
  const assess = (pair: Pair) => assessPair(context, pair, settings.signal);
  const { check, pair } = judgement;
  // A row may fail where its tensors agree, as one that must differ or be replayed does.
  const differs =
    pair && check.test.kind !== 'differs' && (await assess(pair)).comparison.verdict === 'fail';
  const expectsValues = check.test.kind === 'matches';
  const findings = await diagnose({
    pair: differs ? pair : undefined,
    assess,
    spell: limitsAsKeys,
    ...allowance,
    stage: await stageFacts(evaluation, judgement, isLeading),
    signal: settings.signal,
  });
  // Of bits that had to stay as they were, only the place means anything.
  return expectsValues
    ? findings
    : findings.filter(({ kind }) => ['region', 'nondeterministic', 'subgroup-size'].includes(kind));
}

async function notesOn({ context }: Evaluation, { check, pair }: JudgedRow): Promise<Finding[]> {
  const measurement =
    pair && check.test.kind === 'matches'
      ? (await assessPair(context, pair)).measurement
      : undefined;
  const message = measurement && commonFactorNote(measurement);
  return message ? [{ kind: 'note', message }] : [];
}

/** Findings on the rows, which are indexed like the result's. */
export async function explainRows(
  { evaluation }: Judge,
  rows: readonly JudgedRow[],
  lane = 'run',
): Promise<Finding[]> {
  const failing = rows.filter(({ row }) => row.verdict === 'fail');
  const isInherited = ({ origin }: JudgedRow): boolean => origin === 'inherited';
  const ownFirst = failing.toSorted((a, b) => Number(isInherited(a)) - Number(isInherited(b)));
  const leading = ownFirst.slice(0, LEADING_ROWS).filter((judged) => !isInherited(judged));
  const allowances = rowAllowances(ownFirst, leading, ({ pair }) => pair);
  const job = { lane, label: 'causes', total: allowances.size };
  const step = pacer(evaluation.context, job, evaluation.settings.signal);
  const firstFailing = rows.indexOf(failing[0]);
  const noted = new Set<string>();
  const findings: Finding[] = [];
  for (const [index, judged] of rows.entries()) {
    const { check, row, alone, origin } = judged;
    const where = { stage: check.stage.spec.name, row: index };
    const allowance = allowances.get(judged);
    // After a failure, a small common factor is that fault's echo.
    if (row.verdict === 'pass' && !(index > firstFailing && firstFailing >= 0)) {
      // Said once, and not again at every step.
      const key = JSON.stringify([check.place.path, row.arm]);
      const notes = noted.has(key) ? [] : await notesOn(evaluation, judged);
      if (notes.length > 0) noted.add(key);
      findings.push(...notes.map((note) => ({ ...note, ...where })));
    } else if (allowance) {
      // After another failure, only the stage on reference inputs shows its own fault.
      const isolated = origin === 'introduced' && check.stage !== failing[0].check.stage && alone;
      const causes = await causesOf(
        evaluation,
        isolated || judged,
        allowance,
        leading.includes(judged),
      );
      const lead =
        isolated && !failsAlike(isolated.comparison, row) ? 'Run alone on reference inputs: ' : '';
      findings.push(
        ...causes.map((cause) => ({ ...cause, message: lead + cause.message, ...where })),
      );
      await step();
    }
  }
  return findings;
}
