import { availableParallelism } from 'node:os';
import type { Blueprint } from '../../core/case/blueprint';
import { bufferSize } from '../../core/case/plan';
import type { EngineContext } from './context';
import { Runners } from './gpu/runners';
import { launchesOf } from './run/session';
import { shareOut } from './share-out';

const MAX_WORKERS = 8;
/** Fewer jobs than this do not repay the start of a further device. */
const JOBS_PER_WORKER = 8;
/** Each worker holds a copy of the inputs. */
const BUDGET_BYTES = 2 ** 30;

/** Runners apart from the warm one, so that a long job neither holds up an edit nor kills its device. */
export const WORKERS: readonly (typeof Runners)[] = Array.from(
  { length: Math.min(availableParallelism(), MAX_WORKERS) },
  () => class extends Runners {},
);

/** For each worker, one that compiles sooner and runs slower on lavapipe. */
export const UNOPTIMIZED: ReadonlyMap<typeof Runners, typeof Runners> = new Map(
  WORKERS.map((worker) => [
    worker,
    class extends Runners {
      protected override readonly manner = { unoptimized: true };
    },
  ]),
);

const jobs = new WeakMap<EngineContext, number>();

/** Runs a long job in a lane, and never rejects. The workers' devices end with the last such job. */
export function withWorkers<Report>(
  context: EngineContext,
  lane: string | undefined,
  job: (signal: AbortSignal) => Promise<Report>,
  failed: (error: unknown) => Report,
): Promise<Report> {
  const count = (change: number): number => {
    const running = (jobs.get(context) ?? 0) + change;
    jobs.set(context, running);
    return running;
  };
  return context.lanes.run(lane, async (signal) => {
    count(1);
    try {
      return await job(signal);
    } catch (error) {
      return failed(signal.aborted ? signal.reason : error);
    } finally {
      if (count(-1) === 0)
        for (const runners of [...WORKERS, ...UNOPTIMIZED.values()])
          context.service(runners).close();
    }
  });
}

export function deviceBytes(blueprint: Blueprint): number {
  const values = launchesOf(blueprint).flatMap(({ buffers }) => [...buffers.values()]);
  const sizes = new Map(values.map((value) => [value.key, bufferSize(value)]));
  return [...sizes.values()].reduce((sum, size) => sum + size, 0);
}

/** Compiling takes most of a small job's time, and uses one core. So several devices work side by side. */
export function inParallel<Item, Outcome>(
  items: readonly Item[],
  bytesEach: number,
  job: (item: Item, runners: typeof Runners) => Promise<Outcome>,
): Promise<Outcome[]> {
  const count = Math.min(items.length / JOBS_PER_WORKER, BUDGET_BYTES / bytesEach);
  return shareOut(items, WORKERS.slice(0, Math.max(1, count || 0)), job);
}
