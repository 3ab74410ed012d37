import type { Check } from '../../../core/case/checks';
import {
  floatScale,
  neededLimit,
  proposeLimit,
  ROUNDING_FACTOR,
  withoutSlack,
} from '../../../core/compare/propose-limit';
import { findingsOf, InputError } from '../../../core/errors';
import type {
  LimitProposal,
  ProposalApi,
  ProposalReport,
  WrongVariant,
} from '../../../core/protocol/proposals';
import { isFailure, toFigure } from '../../../core/protocol/result';
import { assessPair } from '../comparing';
import type { EngineContext } from '../context';
import { startRun } from '../recent';
import { challengesOf, fullName } from '../run/challenges';
import { Judge, type Judgement } from '../run/judge';
import { Session } from '../run/session';
import { deviceBytes, inParallel, withWorkers } from '../workers';
import { Subject } from './subject';
import { Trial } from './trial';

/** A variant that is this far off in one row is caught by any limit, so its other rows need not run. */
const GROSS_ERROR = 0.2;

interface RowEvidence {
  first: Judgement;
  observed: number;
  floor: number;
  standard: number;
  nearest?: WrongVariant;
}

/** The rows whose limit is a number, and how far the kernel and its wrong variants are off in each. */
class Evidence {
  readonly rows = new Map<string, RowEvidence>();
  tried = 0;
  unseen = 0;

  constructor(readonly session: Session) {}

  async takeClean(judgements: readonly Judgement[]): Promise<void> {
    for (const judgement of judgements) {
      const { check, pair } = judgement;
      const isLimited = check.test.kind === 'matches' && !check.test.limits.exact && !check.info;
      const scale = isLimited && pair && floatScale(pair);
      if (!scale) continue;
      const known = this.rows.get(fullName(check));
      const observed = Math.max(await this.#error(judgement), known?.observed ?? 0);
      const floor = Math.max(observed, scale.rounding, known?.floor ?? 0);
      const standard = Math.max(scale.standard, known?.standard ?? 0);
      this.rows.set(fullName(check), {
        first: known?.first ?? judgement,
        observed,
        floor,
        standard,
      });
    }
  }

  /** Adds to one variant's errors by row. Gives a row that catches it whatever the limits are. */
  async measure(
    judgements: readonly Judgement[],
    errors: Map<string, number>,
  ): Promise<Check | undefined> {
    for (const judgement of judgements.filter(({ check }) => !check.info)) {
      const name = fullName(judgement.check);
      const error = this.rows.has(name)
        ? await this.#error(judgement)
        : isFailure(judgement.comparison)
          ? Infinity
          : 0;
      errors.set(name, Math.max(error, errors.get(name) ?? 0));
      if (error > GROSS_ERROR) return judgement.check;
    }
    return undefined;
  }

  /** One row is enough to catch a variant, so it counts against the row in which it shows most. */
  add(variant: Omit<WrongVariant, 'error'>, errors: ReadonlyMap<string, number>): void {
    this.tried++;
    if ([...errors.values()].includes(Infinity)) return;
    const showing = [...this.rows]
      .map(([name, row]) => ({ row, error: errors.get(name) ?? 0 }))
      .sort((a, b) => b.error / b.row.floor - a.error / a.row.floor);
    const [{ row, error }] = showing;
    if (error <= ROUNDING_FACTOR * row.floor) this.unseen++;
    else if (error < (row.nearest?.error ?? Infinity)) row.nearest = { ...variant, error };
  }

  async #error({ pair }: Judgement): Promise<number> {
    const { context, deadline } = this.session;
    return pair ? neededLimit(await assessPair(context, withoutSlack(pair), deadline.signal)) : 0;
  }
}

async function tryRivals(subject: Subject, evidence: Evidence): Promise<void> {
  const { session, blueprint, evaluation } = subject;
  for (const { kind, name, change } of await challengesOf(session, evaluation)) {
    if (kind !== 'rival') continue;
    const { checks } = await session.build([change], blueprint);
    const errors = new Map<string, number>();
    await evidence.measure(await new Judge(evaluation.branch(), checks).all(), errors);
    const { file, line } = change.place.location();
    evidence.add({ name: `rival "${name}"`, file, line }, errors);
  }
}

async function tryMutants(subject: Subject, evidence: Evidence): Promise<void> {
  const { context, request } = subject.session;
  const faults = [...subject.faults.values()];
  let done = 0;
  const measured = await inParallel(
    faults,
    deviceBytes(subject.blueprint),
    async (fault, runners) => {
      startRun();
      const errors = new Map<string, number>();
      const trial = await Trial.of(subject, fault, runners);
      const catcher = (judgements: readonly Judgement[]): Promise<Check | undefined> =>
        evidence.measure(judgements, errors);
      const fate = trial instanceof Trial ? await trial.firstLine(catcher) : trial;
      const label = `${++done} of ${faults.length} mutants`;
      context.events.progress({
        lane: request.lane ?? 'limits',
        label,
        done,
        total: faults.length,
      });
      if (fate.status === 'killed' && ![...errors.values()].some((error) => error > GROSS_ERROR))
        errors.set(fate.killedBy, Infinity);
      return fate.status === 'invalid' ? [] : [{ fault, errors }];
    },
  );
  for (const { fault, errors } of measured.flat())
    evidence.add({ name: fault.description, file: fault.file, line: fault.line }, errors);
}

function proposalOf({ first, observed, floor, standard, nearest }: RowEvidence): LimitProposal {
  const { check, comparison } = first;
  return {
    stage: check.stage.spec.name,
    tensor: check.name,
    path: [...check.place.path],
    current: comparison.limit.text,
    observed: toFigure(observed),
    nearest: nearest ?? null,
    margin: nearest ? nearest.error / floor : null,
    ...(comparison.verdict === 'vacuous'
      ? { proposed: null, remark: comparison.reason }
      : proposeLimit(floor, standard, nearest?.error)),
  };
}

async function propose(session: Session): Promise<ProposalReport> {
  const subject = new Subject(session, await session.original());
  const evidence = new Evidence(session);
  await evidence.takeClean(await subject.judgeClean());
  if (evidence.rows.size === 0) {
    const problem = 'no expectation holds floats to a reference within a limit';
    throw new InputError({ file: subject.path, problem });
  }
  const proposals = (): LimitProposal[] => [...evidence.rows.values()].map(proposalOf);
  const isSound = proposals().every(({ proposed }) => proposed !== null);
  if (isSound) {
    await subject.calibrate();
    await tryRivals(subject, evidence);
    await tryMutants(subject, evidence);
  }
  const { tried, unseen } = evidence;
  // Beside a row that is plainly wrong, the errors of the others are no evidence.
  const rows = proposals().map((row) => (isSound ? row : { ...row, proposed: null }));
  return { version: 1, verdict: isSound ? 'pass' : 'fail', rows, tried, unseen, findings: [] };
}

export const proposalApi = (context: EngineContext): ProposalApi => ({
  proposeLimits: (request) =>
    withWorkers(
      context,
      request.lane,
      (signal) => propose(new Session(context, request, signal)),
      (error): ProposalReport => ({
        version: 1,
        verdict: 'error',
        rows: [],
        tried: 0,
        unseen: 0,
        findings: findingsOf(error),
      }),
    ),
});
