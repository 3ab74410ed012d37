import { checkAdapterLimits } from '../../../core/case/adapter-limits';
import type { Blueprint } from '../../../core/case/blueprint';
import { STARTS_RIGHT, valuesOf } from '../../../core/case/checks';
import { contentKey, type Launch } from '../../../core/case/graph';
import { Refusal } from '../../../core/case/requirements';
import { MARK } from '../../../core/compare/pair';
import { findingsOf } from '../../../core/errors';
import { isFailure, type Comparison, type Finding } from '../../../core/protocol/result';
import type { AdapterDetails } from '../../../core/protocol/run';
import { requestAt, type PointSpec, type SweepPoint } from '../../../core/protocol/sweep';
import { readValues } from '../../../core/tensor/read';
import { elementCount } from '../../../core/tensor/tensor';
import { isFault } from '../../../core/wgsl/sanitize';
import { comparePair } from '../comparing';
import type { Runners } from '../gpu/runners';
import { sanitizeBlueprint } from '../rewritten/sanitizer';
import { fullName } from '../run/challenges';
import { Evaluation } from '../run/evaluation';
import { idleRows } from '../run/idle-rows';
import { Judge, type Judgement } from '../run/judge';
import { launchesOf, Session } from '../run/session';

type Outcome = Pick<SweepPoint, 'verdict' | 'reason'>;

export interface Probed {
  point: SweepPoint;
  /** Equal for points that launch and check the same. Unset where no plan could be made. */
  signature?: string;
  /** Notes on the stages and rows that were left out. */
  skipped?: Finding[];
}

export const signatureOf = (blueprint: Blueprint): string =>
  contentKey(
    [...launchesOf(blueprint), ...blueprint.checks.flatMap(valuesOf)].map(({ key }) => key),
  );

/** Why this adapter cannot take the launch. */
function shortfall(launch: Launch, adapter: AdapterDetails): string | undefined {
  const needed = launch.dispatches.flatMap(({ kernel }) => kernel.features);
  const missing = needed.find((feature) => !adapter.features.includes(feature));
  if (missing !== undefined) return `${adapter.id} lacks ${missing}.`;
  try {
    checkAdapterLimits(launch, adapter);
    return undefined;
  } catch (error) {
    return findingsOf(error)[0].message;
  }
}

/** Hard inputs can overflow the reference itself, which says nothing against the kernel there. */
async function whereFinite(
  { context, settings }: Evaluation,
  judgement: Judgement,
): Promise<Comparison> {
  const { pair, comparison } = judgement;
  if (!pair || comparison.nonFinite.ref === 0) return comparison;
  const wanted = await readValues(pair.ref, 0, elementCount(pair.ref.shape));
  const marks = Uint8Array.from(wanted, (value, at) =>
    Number.isFinite(value) ? (pair.marks?.[at] ?? MARK.compared) : MARK.ignored,
  );
  return comparePair(context, { ...pair, marks }, settings.signal);
}

async function outcomeOf(
  evaluation: Evaluation,
  judgements: readonly Judgement[],
  { inputs }: PointSpec,
): Promise<Outcome> {
  const deciding = judgements.filter(({ check }) => !check.info);
  if (deciding.length === 0) return { verdict: 'vacuous', reason: 'No expectation applies.' };
  const troubled = deciding.filter(({ comparison }) => isFailure(comparison));
  let failing: Judgement | undefined;
  for (const judgement of troubled.filter(({ comparison }) => comparison.verdict === 'fail')) {
    const comparison = inputs ? await whereFinite(evaluation, judgement) : judgement.comparison;
    if (comparison.verdict !== 'fail') continue;
    failing = { ...judgement, comparison };
    break;
  }
  const shown = failing ?? troubled.at(0);
  if (!shown) return { verdict: 'pass' };
  return {
    verdict: failing ? 'fail' : inputs ? 'inconclusive' : 'vacuous',
    reason: `${fullName(shown.check)}: ${shown.comparison.reason ?? ''}`,
  };
}

async function judgePoint(
  session: Session,
  blueprint: Blueprint,
  spec: PointSpec,
  runners: typeof Runners,
): Promise<Outcome> {
  const launches = launchesOf(blueprint);
  if (spec.adapter) {
    const adapter = await session.context.service(runners).adapter(session.adapter);
    const reason = launches.map((launch) => shortfall(launch, adapter)).find(Boolean);
    if (reason !== undefined) return { verdict: 'refused', reason };
  }
  const evaluation = new Evaluation(session.context, { ...session.deadline, runners });
  const judgements = await new Judge(evaluation, blueprint.checks).all(launches);
  const judged = await outcomeOf(evaluation, judgements, spec);
  // At some sizes there is nothing to do, as for a sort of one element.
  const idle = judged.verdict === 'pass' ? await idleRows(evaluation, judgements) : [];
  const resting = idle.find(({ check }) => !check.info)?.check;
  const outcome: Outcome = resting
    ? { verdict: 'inconclusive', reason: `${fullName(resting)}: ${STARTS_RIGHT}` }
    : judged;
  if (outcome.verdict === 'fail' || !session.request.sanitize) return outcome;
  const { verdict, findings } = await sanitizeBlueprint(blueprint, evaluation);
  if (verdict === 'pass') return outcome;
  const { kind, message } = findings.find(isFault) ?? findings[findings.length - 1];
  return { verdict, reason: `${kind}: ${message}` };
}

/** Rivals are left out: a tiny size need not catch them. */
export async function probePoint(
  { context, request, deadline: { signal } }: Session,
  spec: PointSpec,
  runners: typeof Runners,
): Promise<Probed> {
  const atPoint = { ...requestAt(request, spec), acceptsUnused: true };
  const session = new Session(context, atPoint, signal);
  try {
    const blueprint = await session.blueprint();
    const outcome = await judgePoint(session, blueprint, spec, runners);
    return {
      point: { ...spec, ...outcome },
      signature: signatureOf(blueprint),
      skipped: blueprint.skipped,
    };
  } catch (error) {
    signal.throwIfAborted();
    const [{ message: reason }] = findingsOf(error);
    return { point: { ...spec, verdict: error instanceof Refusal ? 'refused' : 'error', reason } };
  }
}
