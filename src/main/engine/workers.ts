import { availableParallelism } from 'node:os';
import { Runners } from './gpu/runners';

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

/** Compiling takes most of a small job's time, and uses one core. So several devices work side by side. */
export async function inParallel<Item, Outcome>(
  items: readonly Item[],
  bytesEach: number,
  job: (item: Item, runners: typeof Runners) => Promise<Outcome>,
): Promise<Outcome[]> {
  const count = Math.min(items.length / JOBS_PER_WORKER, BUDGET_BYTES / bytesEach);
  const outcomes: Outcome[] = [];
  const queue = [...items.entries()].reverse();
  const ends = await Promise.allSettled(
    WORKERS.slice(0, Math.max(1, count || 0)).map(async (runners) => {
      try {
        for (let next = queue.pop(); next; next = queue.pop())
          outcomes[next[0]] = await job(next[1], runners);
      } finally {
        queue.length = 0;
      }
    }),
  );
  for (const end of ends) if (end.status === 'rejected') throw end.reason;
  return outcomes;
}
