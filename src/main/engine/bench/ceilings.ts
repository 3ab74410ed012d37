import {
  COPY,
  fmaProbe,
  IDLE,
  matrixProbe,
  probeDispatch,
  READ,
  WRITE,
  type ArithmeticProbe,
} from '../../../core/bench/probes';
import { summarize } from '../../../core/bench/statistics';
import { MATRIX_FEATURE } from '../../../core/bench/subjects';
import { adapterKey } from '../../../core/case/schedule';
import type { Ceilings } from '../../../core/protocol/bench';
import type { AdapterSetting } from '../../../core/protocol/run';
import type { TimingPlan } from '../../../core/protocol/runner';
import type { EngineContext, Service } from '../context';
import type { Deadline, Runner } from '../gpu/runner';
import { Runners } from '../gpu/runners';
import { addBuffer, addPacer, compileProbes, requireClock, sweepBytes } from './timing';

const MATRIX_SIDES = [16, 8];
/** Enough work to hide the launch, and little enough for a CPU. */
const GPU_LOAD = { workgroups: 4096, turns: 512, sweeps: 2 };
const CPU_LOAD = { workgroups: 16, turns: 64, sweeps: 1 };

async function usableMatrixProbe(
  runner: Runner,
  turns: number,
  deadline: Deadline,
): Promise<ArithmeticProbe | undefined> {
  const { features, subgroupSizes } = runner.adapter;
  if (!subgroupSizes || !features.includes(MATRIX_FEATURE)) return undefined;
  for (const side of MATRIX_SIDES) {
    const probe = matrixProbe(turns, side, subgroupSizes[1]);
    const errors = await runner.compile(probe.pipeline, deadline, { message: 'Compiling' });
    if (errors.length === 0) return probe;
  }
  return undefined;
}

async function measure(runner: Runner, deadline: Deadline): Promise<Ceilings> {
  const { adapter } = runner;
  requireClock(adapter);
  const { workgroups, turns, sweeps } = adapter.software ? CPU_LOAD : GPU_LOAD;
  const [fma, matrix] = [fmaProbe(turns), await usableMatrixProbe(runner, turns, deadline)];
  await compileProbes(runner, [WRITE, COPY, READ, IDLE, fma.pipeline], deadline);

  const plan: TimingPlan = { buffers: [], setup: [], subjects: [], spread: 0.01, seconds: 0.5 };
  const { maxStorageBufferBindingSize: largest } = adapter.limits;
  const bytes = sweepBytes(adapter) * (sweeps * sweepBytes(adapter) <= largest ? sweeps : 1);
  const [source, sink] = [addBuffer(plan, bytes), addBuffer(plan, bytes)];
  plan.setup.push(probeDispatch(WRITE, sink, source));
  const loads = [
    { step: probeDispatch(COPY, source, sink), amount: 2 * bytes },
    { step: probeDispatch(READ, source, sink), amount: bytes },
    ...[fma, ...(matrix ? [matrix] : [])].map(({ pipeline, flopsPerWorkgroup }) => ({
      step: probeDispatch(pipeline, source, sink, workgroups),
      amount: workgroups * flopsPerWorkgroup,
    })),
  ];
  // Reading the sink leaves the cache with nothing of the source, and nothing to write back.
  const before = [probeDispatch(READ, sink, addBuffer(plan, 16))];
  plan.subjects = loads.map(({ step }) => ({ before, timed: [step] }));
  plan.subjects.push({ before, timed: [probeDispatch(IDLE, source, sink, 1)] });
  await addPacer(runner, plan, deadline);
  const { samples } = await runner.watched(
    deadline,
    () => ({ message: "Measuring the adapter's ceilings" }),
    (remote) => remote.time(plan),
  );
  const rates = loads.map(({ amount }, at) => amount / summarize(samples[at]).medianUs / 1000);
  return {
    copyGbPerSecond: rates[0],
    readGbPerSecond: rates[1],
    f32GflopPerSecond: rates[2],
    matrixGflopPerSecond: rates.at(3) ?? null,
    launchUs: summarize(samples[loads.length]).medianUs,
  };
}

/** Each adapter's ceilings, measured once. */
export class MeasuredCeilings implements Service {
  readonly #known = new Map<string, Ceilings>();

  constructor(readonly context: EngineContext) {}

  async of(adapter: AdapterSetting, deadline: Deadline): Promise<Ceilings> {
    const key = adapterKey({ adapter });
    const ceilings =
      this.#known.get(key) ??
      (await this.context
        .service(Runners)
        .use(adapter, deadline.signal, (runner) => measure(runner, deadline)));
    this.#known.set(key, ceilings);
    return ceilings;
  }

  close(): void {
    // Only memory is held.
  }
}
