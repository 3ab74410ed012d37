import { listsArm } from '../../../core/case/arms';
import { describeChange, StaleEdit, type Change } from '../../../core/case/change';
import type { Check } from '../../../core/case/checks';
import { holdsInSome } from '../../../core/case/omissions';
import type { Place } from '../../../core/case/place';
import { broken, upheld } from '../../../core/compare/expectations';
import type { Pair } from '../../../core/compare/pair';
import { InputError, UnavailableInput } from '../../../core/errors';
import { suggestName } from '../../../core/nearest-name';
import type { Challenge, Comparison, Row, RowName } from '../../../core/protocol/result';
import type { Evaluation } from './evaluation';
import { Judge, type Judgement } from './judge';
import type { Session } from './session';

export interface ChallengeRow {
  row: Row;
  pair?: Pair;
}

interface Outcome extends Pick<Challenge, 'catcher' | 'evidence' | 'stale'> {
  comparison: Comparison;
  pair?: Pair;
}

export const rowNameOf = ({ stage, name }: Check): RowName => ({
  stage: stage.spec.name,
  tensor: name,
  step: stage.table.step,
  arm: stage.context.arm,
});

export const fullName = ({ stage, name }: Check): string => `${stage.spec.name}/${name}`;

/** The rows that decide something and are called `wanted`, with or without their stage. */
function rowsNamed(checks: readonly Check[], wanted: string | undefined, place: Place): Check[] {
  const deciding = checks.filter((check) => !check.info);
  if (wanted === undefined) return deciding;
  const named = deciding.filter((check) => [check.name, fullName(check)].includes(wanted));
  if (named.length > 0) return named;
  throw place.error({
    problem: `no row "${wanted}" can fail`,
    remedy: suggestName(wanted, deciding.map(fullName)),
  });
}

/** Goes one step and arm at a time, since each arm may cost a compile and one find is enough. */
async function findVerdict(
  evaluation: Evaluation,
  checks: readonly Check[],
  verdict: Comparison['verdict'],
): Promise<Judgement | undefined> {
  for (const table of new Set(checks.map(({ stage }) => stage.table))) {
    const part = checks.filter(({ stage }) => stage.table === table);
    const judgements = await new Judge(evaluation, part).all();
    const found = judgements.find(({ comparison }) => comparison.verdict === verdict);
    if (found) return found;
  }
  return undefined;
}

const caught = ({ check, comparison, pair }: Judgement, text: string): Outcome => ({
  comparison: { ...comparison, verdict: 'pass', reason: undefined, limit: { text, relL1: null } },
  pair,
  catcher: rowNameOf(check),
  evidence: comparison.reason,
});

/** A rival that cannot run is an error, and never a catch. */
async function judgeRival(
  session: Session,
  evaluation: Evaluation,
  change: Change,
  { name, caughtBy, arms }: { name: string; caughtBy?: string; arms?: string[] },
): Promise<Outcome> {
  const loaded = await session.loaded();
  const { checks } = await session.build([change], await session.original());
  const named = rowsNamed(
    checks.filter(({ stage }) => listsArm(loaded, arms, stage.context.armName, change.place)),
    caughtBy,
    change.place.at('caughtBy'),
  );
  const catcher = await findVerdict(evaluation, named, 'fail');
  if (catcher) return caught(catcher, `caught by ${catcher.check.name}`);
  const reason = `This fixture cannot see that: ${caughtBy ?? 'every row'} passes with the rival "${name}".`;
  return { comparison: { ...upheld('caught', named.length), verdict: 'vacuous', reason } };
}

/** Without `vacuous`, the refusal must come while the variant is planned, so nothing is launched. */
async function judgeRefusal(
  session: Session,
  evaluation: Evaluation,
  change: Change,
  { says, vacuous }: { says: string; vacuous?: string },
): Promise<Outcome> {
  async function refusal(): Promise<Outcome | undefined> {
    if (vacuous !== undefined) {
      const { checks } = await session.build([change]);
      const named = rowsNamed(checks, vacuous, change.place.at('vacuous'));
      const found = await findVerdict(evaluation, named, 'vacuous');
      return found && caught(found, 'refused');
    }
    try {
      await session.build([change]);
      return undefined;
    } catch (error) {
      const { modules } = await session.loaded();
      if (!(error instanceof InputError)) throw error;
      // The variant was never tried, though the name of its file may hold the very words.
      if (error instanceof UnavailableInput || [...modules.values()].includes(error)) throw error;
      // The path of the key is no part of the reason, and may hold the very words.
      const evidence = error.message.slice(error.message.indexOf(': ') + 2);
      return { comparison: upheld('refused', 1), evidence };
    }
  }
  const outcome = await refusal();
  if (outcome?.evidence?.includes(says)) return outcome;
  const reason = outcome
    ? `It was refused without the words "${says}": ${outcome.evidence ?? ''}`
    : 'It was not refused.';
  return { comparison: broken('refused', reason, 1) };
}

interface Declared {
  kind: Challenge['kind'];
  name: string;
  change: Change;
  judge: (change: Change) => Promise<Outcome>;
}

/** The rivals that apply at the case's params, then the refusals. */
export async function challengesOf(session: Session, evaluation: Evaluation): Promise<Declared[]> {
  const loaded = await session.loaded();
  const tables = (await session.original()).stages.map(({ table }) => table);
  const declared = [
    ...Object.entries(loaded.spec.rivals ?? {}).map(([name, value]) => ({
      kind: 'rival' as const,
      name,
      value,
      judge: (change: Change) => judgeRival(session, evaluation, change, { ...value, name }),
    })),
    ...Object.entries(loaded.spec.refusals ?? {}).map(([name, value]) => ({
      kind: 'refusal' as const,
      name,
      value,
      judge: (change: Change) => judgeRefusal(session, evaluation, change, value),
    })),
  ];
  return declared.flatMap(({ kind, name, value, judge }) => {
    const change = { value, place: loaded.root.at(`${kind}s`, name) };
    return holdsInSome(tables, value, change.place) ? [{ kind, name, change, judge }] : [];
  });
}

/** An edit of the kernel may remove the text that a rival replaces. The other rows still stand. */
function unapplied(kind: Challenge['kind'], error: unknown): Outcome {
  if (!(error instanceof StaleEdit)) throw error;
  const reason = `This ${kind} cannot be applied, so it checks nothing. ${error.message}`;
  return { comparison: { ...upheld('applied', 0), verdict: 'vacuous', reason }, stale: true };
}

export async function judgeChallenges(
  session: Session,
  evaluation: Evaluation,
): Promise<ChallengeRow[]> {
  const loaded = await session.loaded();
  const original = await session.original();
  const rows: ChallengeRow[] = [];
  for (const { kind, name, change, judge } of await challengesOf(session, evaluation)) {
    const { comparison, pair, ...outcome } = await judge(change).catch((error: unknown) =>
      unapplied(kind, error),
    );
    const { line } = change.place.location();
    const challenge = { kind, line, ...describeChange(loaded, change), ...outcome };
    const step = original.steps - 1;
    rows.push({
      row: { stage: kind, tensor: name, step, ...comparison, origin: null, challenge },
      pair,
    });
  }
  return rows;
}
