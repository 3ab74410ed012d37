import { ratioOf, summarize } from '../../../core/bench/statistics';
import { wholeSteps, workOf, type LaunchedStage } from '../../../core/bench/subjects';
import { findingsOf } from '../../../core/errors';
import type { BenchRequest, BenchResult, StageRatio } from '../../../core/protocol/bench';
import { errorResult } from '../../../core/protocol/result';
import type { EngineContext } from '../context';
import { Runners } from '../gpu/runners';
import { MeasuredCeilings } from './ceilings';
import { timeSequences } from './timing';
import { Trials } from './trials';

type Sequence = readonly LaunchedStage[];
type SamplesOf = (sequence: Sequence) => number[];

/** A and B's counterparts. */
interface Match {
  stage: string | null;
  a: Sequence;
  b: Sequence;
}

const armOf = ([{ context }]: Sequence): string | undefined => context.arm;

const totalsOf = (stages: Sequence): Sequence[] =>
  [...wholeSteps(stages).values()].filter(({ length }) => length > 1);

function matchesOf(a: Sequence, b: Sequence): Match[] {
  const inArm = (stages: Sequence, arm?: string): Sequence =>
    stages.filter(({ context }) => context.arm === arm);
  const byStage = b.map((stage): Match => {
    const { index, fusedThrough = index, context, spec } = stage;
    const replaced = inArm(a, context.arm).filter(
      (own) => own.index >= index && own.index <= fusedThrough,
    );
    return { stage: spec.name, a: replaced, b: [stage] };
  });
  const steps = wholeSteps(b);
  const whole = totalsOf(a).map((step) => ({
    stage: null,
    a: step,
    b: steps.get(armOf(step)) ?? [],
  }));
  return [...byStage, ...whole].filter((match) => match.a.length > 0 && match.b.length > 0);
}

function timesOf(stages: Sequence, samplesOf: SamplesOf): Pick<BenchResult, 'stages' | 'totals'> {
  const measured = (sequence: Sequence) => ({
    arm: armOf(sequence),
    ...workOf(sequence, samplesOf(sequence)),
  });
  return {
    stages: stages.map((stage) => ({
      stage: stage.spec.name,
      step: stage.table.step,
      ...measured([stage]),
    })),
    totals: totalsOf(stages).map(measured),
  };
}

const ratioFor = ({ stage, a, b }: Match, samplesOf: SamplesOf): StageRatio => ({
  stage,
  arm: armOf(b),
  aUs: summarize(samplesOf(a)).medianUs,
  bUs: summarize(samplesOf(b)).medianUs,
  ...ratioOf(samplesOf(a), samplesOf(b)),
});

async function measure(trials: Trials): Promise<BenchResult> {
  const { context, request, session } = trials;
  const progress = (done: number, label: string): void =>
    context.events.progress({ lane: request.lane ?? 'bench', label, done, total: 3 });
  const untimed = { ...trials.conditions(await session.original()), stages: [], totals: [] };
  const evaluation = session.evaluation();
  progress(0, 'Checking');
  const { result, stages: a } = await trials.trial(evaluation);
  session.refuseUnreadTexts(result);
  if (!a) return { ...result, ...untimed, side: request.against && 'A' };
  const other = request.against && (await trials.trial(evaluation, request.against));
  if (other && !other.stages) return { ...other.result, ...untimed, side: 'B' };
  const b = other?.stages ?? [];

  progress(1, 'Timing');
  const matches = matchesOf(a, b);
  const sequences = [
    ...[a, b].flatMap((side) => [...side.map((stage) => [stage]), ...totalsOf(side)]),
    ...matches.flatMap((match) => [match.a, match.b]),
  ];
  const launchesOf = (sequence: Sequence) => sequence.map(({ launch }) => launch);
  const keyOf = (sequence: Sequence): string => sequence.map(({ launch }) => launch.key).join();
  const { samples, findings } = await timeSequences(evaluation, sequences.map(launchesOf), request);
  const byKey = new Map(sequences.map((sequence, at) => [keyOf(sequence), samples[at]]));
  const samplesOf: SamplesOf = (sequence) => byKey.get(keyOf(sequence)) ?? [];

  progress(2, 'Measuring the ceilings');
  const { adapter } = a[0].launch;
  const { name, driver, software, subgroupSizes } = await context.service(Runners).adapter(adapter);
  return {
    ...result,
    ...untimed,
    adapter: { name, driver, software, subgroupSizes },
    findings: [...result.findings, ...findings],
    ...timesOf(a, samplesOf),
    against: other && {
      ...timesOf(b, samplesOf),
      ratios: matches.map((match) => ratioFor(match, samplesOf)),
    },
    ceilings: request.ceilings
      ? await context.service(MeasuredCeilings).of(adapter, session.deadline)
      : undefined,
  };
}

/** Checks the case, then times its stages. Never rejects. */
export const benchCase = (context: EngineContext, request: BenchRequest): Promise<BenchResult> =>
  context.lanes.run(request.lane, async (signal) => {
    const trials = new Trials(context, request, signal);
    try {
      return await measure(trials);
    } catch (error) {
      const findings = findingsOf(signal.aborted ? signal.reason : error);
      return { ...errorResult(findings), ...trials.conditions(), stages: [], totals: [] };
    }
  });
