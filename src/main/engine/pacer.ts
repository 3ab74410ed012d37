import { setImmediate } from 'node:timers/promises';
import type { Progress } from '../../core/protocol/engine';
import type { EngineContext } from './context';

const MAX_BUSY_MS = 20;

/** For many short steps that wait for nothing. Call the result after each: it lets a Stop through. */
export function pacer(
  { events }: EngineContext,
  job: Omit<Progress, 'done'>,
  signal: AbortSignal,
): () => Promise<void> {
  let pauseAt = performance.now() + MAX_BUSY_MS;
  let done = 0;
  let isShown = false;
  return async () => {
    done++;
    const isDue = done < job.total ? performance.now() > pauseAt : isShown;
    if (!isDue) return;
    events.progress({ ...job, done });
    isShown = true;
    await setImmediate();
    signal.throwIfAborted();
    pauseAt = performance.now() + MAX_BUSY_MS;
  };
}
