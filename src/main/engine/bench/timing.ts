import { PACER, probeDispatch, READ, WRITE } from '../../../core/bench/probes';
import { timedSubject } from '../../../core/bench/subjects';
import type { Launch } from '../../../core/case/graph';
import { PlanBuilder } from '../../../core/case/plan';
import { InputError, KernelscopeError } from '../../../core/errors';
import { CACHE_STATES, type CacheState, type TimingSettings } from '../../../core/protocol/bench';
import { percentText } from '../../../core/protocol/number-text';
import type { Finding } from '../../../core/protocol/result';
import type { AdapterDetails } from '../../../core/protocol/run';
import type { PipelineSpec, PlanRange, TimingPlan } from '../../../core/protocol/runner';
import { checkLaunch, compileLaunches, describeLaunch, Residents } from '../gpu/launching';
import type { Deadline, Runner } from '../gpu/runner';
import { Runners } from '../gpu/runners';
import type { Evaluation } from '../run/evaluation';

export const DEFAULT_TIMING = { cache: 'cold', spread: 0.01, seconds: 2 } as const;

/** Several times any GPU's last cache. WebGPU does not tell its size. */
const GPU_SWEEP_BYTES = 256 << 20;
const CPU_SWEEP_BYTES = 32 << 20;
const SPARE_BYTES = 1 << 12;

const PACER_DISPATCHES = 8;

const EVICTORS: Record<CacheState, PipelineSpec | undefined> = {
  cold: READ,
  dirty: WRITE,
  warm: undefined,
};

export const sweepBytes = ({ software, limits }: AdapterDetails): number =>
  Math.min(
    software ? CPU_SWEEP_BYTES : GPU_SWEEP_BYTES,
    2 ** Math.floor(Math.log2(limits.maxStorageBufferBindingSize)),
  );

export const addBuffer = ({ buffers }: Pick<TimingPlan, 'buffers'>, size: number): PlanRange => ({
  buffer: buffers.push(size) - 1,
  offset: 0,
  size,
});

export function requireClock({ id, features }: AdapterDetails): void {
  if (features.includes('timestamp-query')) return;
  const message = `Timing needs the feature timestamp-query, which ${id} lacks.`;
  throw new KernelscopeError({ kind: 'device', message });
}

export async function compileProbes(
  runner: Runner,
  probes: readonly PipelineSpec[],
  deadline: Deadline,
): Promise<void> {
  for (const probe of probes) {
    const error = (await runner.compile(probe, deadline, { message: 'Compiling' })).at(0);
    if (error) throw new KernelscopeError({ kind: 'device', message: error.message });
  }
}

export async function addPacer(
  runner: Runner,
  plan: TimingPlan,
  deadline: Deadline,
): Promise<void> {
  if (runner.adapter.software) return;
  await compileProbes(runner, [PACER], deadline);
  const step = probeDispatch(PACER, addBuffer(plan, SPARE_BYTES), addBuffer(plan, SPARE_BYTES), 1);
  plan.pacer = Array.from({ length: PACER_DISPATCHES }, () => step);
}

/** Has each subject start after a sweep over other memory, which pushes its data out of the cache. */
function evictBetweenSamples(plan: TimingPlan, evictor: PipelineSpec, bytes: number): void {
  const [swept, spare] = [addBuffer(plan, bytes), addBuffer(plan, SPARE_BYTES)];
  const write = probeDispatch(WRITE, spare, swept);
  plan.setup.push(write);
  const sweep = evictor === WRITE ? write : probeDispatch(evictor, swept, spare);
  for (const { before } of plan.subjects) before.push(sweep);
}

/**
 * Times each sequence of launches, all in turns, and gives their samples in microseconds by round.
 * Every sample starts from the inputs that the launch has in the case.
 */
export async function timeSequences(
  evaluation: Evaluation,
  sequences: readonly (readonly Launch[])[],
  settings: TimingSettings,
): Promise<{ samples: number[][]; findings: Finding[] }> {
  const keys = sequences.map((launches) => launches.map(({ key }) => key).join());
  const distinct = new Map(keys.map((key, index) => [key, sequences[index]]));
  const subjects = [...distinct.values()];
  const launches = subjects.flat();
  const { context, settings: deadline } = evaluation;
  const { cache = DEFAULT_TIMING.cache } = settings;
  if (!CACHE_STATES.includes(cache))
    throw new InputError({ place: 'cache', expected: CACHE_STATES.join(' or '), found: cache });
  const runners = context.service(Runners);
  const adapter = await runners.adapter(launches[0].adapter);
  requireClock(adapter);
  for (const launch of launches) await checkLaunch(launch, adapter);
  await evaluation.evaluate(
    launches
      .flatMap(({ buffers }) => [...buffers.values()])
      .filter(({ source }) => source.kind !== 'poison'),
  );

  const residents = new Residents(evaluation.get);
  const builder = new PlanBuilder(residents.keyOf);
  const { buffers, batches } = builder.plan;
  const plan: TimingPlan = {
    buffers,
    setup: [],
    subjects: subjects.map((sequence) => {
      builder.add(sequence, 0, () => false);
      return timedSubject(batches.splice(0).flat());
    }),
    spread: settings.spread ?? DEFAULT_TIMING.spread,
    seconds: settings.seconds ?? DEFAULT_TIMING.seconds,
  };
  const evictor = EVICTORS[cache];
  if (evictor) evictBetweenSamples(plan, evictor, sweepBytes(adapter));

  const { samples, speed } = await runners.use(
    launches[0].adapter,
    deadline.signal,
    async (runner) => {
      const pipelines = await compileLaunches(runner, launches, deadline);
      if (evictor) await compileProbes(runner, [WRITE, evictor], deadline);
      await addPacer(runner, plan, deadline);
      await runner.provide(residents.inputs, pipelines, deadline);
      return runner.watched(
        deadline,
        (subject) => describeLaunch((subjects.at(subject) ?? launches)[0]),
        (remote) => remote.time(plan),
      );
    },
  );
  const byKey = new Map([...distinct.keys()].map((key, index) => [key, samples[index]]));
  const message = `The GPU ran at ${percentText(speed)} of its best speed. It is hot, or other work shares it.`;
  return {
    samples: keys.map((key) => byKey.get(key) ?? []),
    findings: speed < 1 ? [{ kind: 'note', message }] : [],
  };
}
