import type { Blueprint } from '../../../core/case/blueprint';
import { uncheckedFindings } from '../../../core/case/unchecked-stages';
import type { Pair } from '../../../core/compare/pair';
import { guessNotes } from '../../../core/init/guess-notes';
import { isFailure, type Finding, type Result, type Row } from '../../../core/protocol/result';
import { Runners } from '../gpu/runners';
import { judgeChallenges, rowNameOf } from './challenges';
import type { Evaluation } from './evaluation';
import { explainRows, type JudgedRow } from './explain';
import { withIdleRows } from './idle-rows';
import { checkIndirectCounts } from './indirect';
import { Judge, type Judgement } from './judge';
import { attribute, type Attribution } from './origins';
import { launchesOf, type Session } from './session';

function toRow({ check, comparison }: Judgement, { origin }: Attribution): Row {
  const verdict = check.info ? 'info' : comparison.verdict;
  return { ...rowNameOf(check), ...comparison, verdict, origin };
}

/** A quiet row shows unless it passes, or only inherits a failure that is already on show. */
function shownRows(rows: readonly JudgedRow[]): JudgedRow[] {
  let failureShown = false;
  return rows.filter(({ check, row }) => {
    if (check.quiet && (!isFailure(row) || (row.origin === 'inherited' && failureShown)))
      return false;
    failureShown ||= isFailure(row);
    return true;
  });
}

function remarks(rows: readonly JudgedRow[]): Finding[] {
  const findings = new Map<string, Finding>();
  for (const [index, { check, row, note }] of rows.entries()) {
    const where = { stage: check.stage.spec.name, row: index };
    const remark: Finding | undefined =
      row.verdict === 'vacuous'
        ? { kind: 'vacuous', message: row.reason ?? '', ...where, ...check.place.location() }
        : note === undefined
          ? undefined
          : { kind: 'note', message: note, ...where };
    // Said once, and not again at every step or in every arm.
    const key = JSON.stringify([remark?.line, remark?.message]);
    if (remark && !findings.has(key)) findings.set(key, remark);
  }
  return [...findings.values()];
}

export interface Decision {
  result: Result;
  /** Indexed like the rows. */
  pairs: (Pair | undefined)[];
  /** The rows of the case's expectations, which come before those of its rivals and refusals. */
  judged: JudgedRow[];
}

/** Runs the blueprint and judges it. Rivals and refusals belong to the case's own kernels alone. */
export async function decide(
  session: Session,
  blueprint: Blueprint,
  evaluation: Evaluation,
): Promise<Decision> {
  const judge = new Judge(evaluation, blueprint.checks);
  const launches = launchesOf(blueprint);
  const judgements = await withIdleRows(evaluation, await judge.all(launches));
  await checkIndirectCounts(launches, evaluation);
  const attributions = await attribute(evaluation, judgements);
  const judged = shownRows(
    judgements.map((judgement, index) => ({
      ...judgement,
      ...attributions[index],
      row: toRow(judgement, attributions[index]),
    })),
  );
  const unchecked = uncheckedFindings(blueprint, await session.original());
  const findings = [
    ...(await explainRows(judge, judged, session.request.lane)),
    ...remarks(judged),
    ...blueprint.skipped,
    ...unchecked,
    ...guessNotes(session.request.case, session.host.readText(session.request.case) ?? ''),
  ];
  if (blueprint.checks.every(({ info }) => info)) {
    findings.push({
      kind: 'vacuous',
      message: 'The case has no expectation that could fail.',
      file: session.request.case,
    });
  }

  // Beside a failing row, a rival that fails shows nothing.
  const isSound =
    blueprint.checks.some(({ info }) => !info) &&
    !judged.some(({ row }) => isFailure(row)) &&
    ![...unchecked, ...blueprint.skipped].some(({ kind }) => kind === 'vacuous');
  const challenges =
    isSound && blueprint === (await session.original())
      ? await judgeChallenges(session, evaluation)
      : [];
  const entries = [...judged, ...challenges];
  const rows = entries.map(({ row }) => row);
  const firstFailure = rows.find(isFailure) ?? null;
  const result: Result = {
    version: 1,
    verdict: isSound && !firstFailure ? 'pass' : 'fail',
    rows,
    firstFailure,
    findings,
  };
  if (launches.length > 0) {
    const { name, driver, software, subgroupSizes } = await session.context
      .service(Runners)
      .adapter(session.adapter);
    result.adapter = { name, driver, software, subgroupSizes };
  }
  return { result, pairs: entries.map(({ pair }) => pair), judged };
}
