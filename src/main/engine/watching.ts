import type { Watch } from '../../core/inspect/scan';
import type { EngineContext } from './context';

const REPORT_INTERVAL_MS = 100;

/** Reports the progress of reading `total` elements, once that has taken long enough to notice. */
export function watching(
  { events }: EngineContext,
  job: { lane: string; label: string; total: number },
  signal?: AbortSignal,
): Required<Pick<Watch, 'advance'>> & Watch {
  let done = 0;
  let hasReported = false;
  let reportAt = performance.now() + REPORT_INTERVAL_MS;
  return {
    signal,
    advance(elements) {
      done += elements;
      // The end takes a bar that is on show away.
      if (performance.now() < reportAt && !(hasReported && done >= job.total)) return;
      hasReported = true;
      reportAt = performance.now() + REPORT_INTERVAL_MS;
      events.progress({ ...job, done });
    },
  };
}
