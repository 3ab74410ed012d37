import { MIN_SAMPLES, summarize } from '../../core/bench/statistics';
import type { TimedSubject, TimingPlan, Timings } from '../../core/protocol/runner';
import { keepClockUp } from './clock';
import { bufferLookup, encodeCommand, encodeDispatch, type BufferLookup } from './encode';
import { ANY_USE, type Gpu } from './gpu';
import { waitingQuietly } from './waiting';

const WARM_UP_MS = 40;
/** A kernel that itself drags the clock down is timed as it is, after this long. */
const RETAKING_MS = 2000;
const TRIP_MS = 20;
const MAX_ROUNDS_A_TRIP = 32;
/** A handful of samples can agree by chance. */
const SETTLED_SAMPLES = 12;
const MAX_SAMPLES = 2000;
const RESOLVE_ALIGNMENT = 256;
const TICK_BYTES = 8;
/** A clock too coarse to see a kernel must not make its rate infinite. */
const LEAST_NS = 1;

/** Dispatches that follow each other share a pass, and only passes are on the clock. */
const passCount = ({ timed }: TimedSubject): number =>
  timed.filter(({ op }, at) => op === 'dispatch' && timed[at - 1]?.op !== 'dispatch').length;

class Sampler {
  readonly #queries: GPUQuerySet[];

  constructor(
    readonly gpu: Gpu,
    readonly subjects: readonly TimedSubject[],
    readonly buffers: BufferLookup,
    readonly reportRunning: (subject: number) => void,
  ) {
    this.#queries = subjects.map((subject) =>
      gpu.device.createQuerySet({ type: 'timestamp', count: 2 * passCount(subject) }),
    );
  }

  close(): void {
    for (const queries of this.#queries) queries.destroy();
  }

  /** Runs these subjects in turn, and gives the microseconds of each run. */
  async trip(order: readonly number[]): Promise<number[]> {
    const { device } = this.gpu;
    const mostTicks = this.#queries.reduce((most, { count }) => Math.max(most, count), 0);
    const stride = Math.ceil((mostTicks * TICK_BYTES) / RESOLVE_ALIGNMENT) * RESOLVE_ALIGNMENT;
    const size = order.length * stride;
    const { QUERY_RESOLVE, COPY_SRC, COPY_DST, MAP_READ } = GPUBufferUsage;
    const resolved = device.createBuffer({ size, usage: QUERY_RESOLVE | COPY_SRC });
    const staging = device.createBuffer({ size, usage: MAP_READ | COPY_DST });
    try {
      const done = order.map(async (subject, at) => {
        const encoder = this.#encode(subject);
        const queries = this.#queries[subject];
        encoder.resolveQuerySet(queries, 0, queries.count, resolved, at * stride);
        if (at === order.length - 1) encoder.copyBufferToBuffer(resolved, staging);
        device.queue.submit([encoder.finish()]);
        await device.queue.onSubmittedWorkDone();
        this.reportRunning(order.at(at + 1) ?? 0);
      });
      await waitingQuietly(Promise.all([...done, staging.mapAsync(GPUMapMode.READ)]));
      const mapped = staging.getMappedRange();
      return order.map((subject, at) => {
        const ticks = new BigInt64Array(mapped, at * stride, this.#queries[subject].count);
        const ns = ticks.reduce((sum, tick, index) => (index % 2 ? sum + tick : sum - tick), 0n);
        return Math.max(Number(ns), LEAST_NS) / 1000;
      });
    } finally {
      resolved.destroy();
      staging.destroy();
    }
  }

  #encode(subject: number): GPUCommandEncoder {
    const { gpu, buffers } = this;
    const { before, timed } = this.subjects[subject];
    const encoder = gpu.device.createCommandEncoder();
    for (const step of before) encodeCommand(gpu, encoder, step, buffers);
    let pass: GPUComputePassEncoder | undefined;
    let ticks = 0;
    for (const step of timed) {
      if (step.op === 'dispatch') {
        pass ??= encoder.beginComputePass({
          timestampWrites: {
            querySet: this.#queries[subject],
            beginningOfPassWriteIndex: ticks++,
            endOfPassWriteIndex: ticks++,
          },
        });
        encodeDispatch(gpu, pass, step, buffers);
        continue;
      }
      pass?.end();
      pass = undefined;
      encodeCommand(gpu, encoder, step, buffers);
    }
    pass?.end();
    return encoder;
  }
}

async function sample(
  sampler: Sampler,
  { subjects, pacer, spread, seconds }: TimingPlan,
): Promise<Timings> {
  const pace = (runs: number): Promise<number[]> =>
    sampler.trip(Array.from({ length: runs }, () => subjects.length));
  const forwards = [...subjects.keys()];
  // Every other round runs backwards, so that no subject always follows the same one.
  const rounds = (count: number, first: number): number[] =>
    Array.from({ length: count }, (_, round) =>
      (first + round) % 2 ? forwards.toReversed() : forwards,
    ).flat();
  let [perTrip, speed] = [1, 1];
  async function timedTrip(first: number): Promise<[subject: number, us: number][]> {
    const [order, startedAt] = [rounds(perTrip, first), performance.now()];
    const times = await sampler.trip(order);
    const fitting = Math.floor((perTrip * TRIP_MS) / (performance.now() - startedAt));
    perTrip = Math.min(Math.max(fitting, 1), MAX_ROUNDS_A_TRIP);
    return order.map((subject, at) => [subject, times[at]]);
  }

  if (pacer) await keepClockUp(pace);
  // The first run pays for allocation, and on some drivers for compilation.
  await timedTrip(0);
  for (const warmAt = performance.now() + WARM_UP_MS; performance.now() < warmAt;)
    await timedTrip(0);

  const samples = subjects.map((): number[] => []);
  const endAt = performance.now() + seconds * 1000;
  for (;;) {
    const taken = await timedTrip(samples[0].length);
    const clock = pacer && (await keepClockUp(pace));
    if (clock?.hadFallen && performance.now() < endAt + RETAKING_MS) continue;
    speed = Math.min(speed, clock?.speed ?? 1);
    for (const [subject, us] of taken) samples[subject].push(us);
    const { length } = samples[0];
    const isSpent = length >= MAX_SAMPLES || (length >= MIN_SAMPLES && performance.now() > endAt);
    const isSettled = (): boolean => samples.every((times) => summarize(times).spread <= spread);
    if (isSpent || (length >= SETTLED_SAMPLES && isSettled())) return { samples, speed };
  }
}

export async function timePlan(
  gpu: Gpu,
  plan: TimingPlan,
  reportRunning: (subject: number) => void,
): Promise<Timings> {
  const { device } = gpu;
  return gpu.checked(async () => {
    const working = plan.buffers.map((size) => device.createBuffer({ size, usage: ANY_USE }));
    const pacing = plan.pacer ? [{ before: [], timed: plan.pacer }] : [];
    const sampler = new Sampler(
      gpu,
      [...plan.subjects, ...pacing],
      bufferLookup(gpu, working),
      reportRunning,
    );
    try {
      const encoder = device.createCommandEncoder();
      for (const step of plan.setup) encodeCommand(gpu, encoder, step, sampler.buffers);
      device.queue.submit([encoder.finish()]);
      return await sample(sampler, plan);
    } finally {
      sampler.close();
      for (const buffer of working) buffer.destroy();
    }
  });
}
