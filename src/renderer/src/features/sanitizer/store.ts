import { defineStore } from 'pinia';
import { computed, onWatcherCleanup, shallowRef, watch, type ComputedRef } from 'vue';
import { findingsOf } from '../../../../core/errors';
import type { RunRequest } from '../../../../core/protocol/run';
import type { SanitizerReport } from '../../../../core/protocol/sanitizer';
import { engine } from '../../bridge';
import { kept } from '../../shell/session';
import { useRunStore } from '../../stores/run';
import { useBesideStore } from '../beside/store';

/** The sanitizer shares the processor with the plain run, so it waits for a pause in typing. */
const PAUSE_MS = 400;

/** The report on a finished run, for as long as that is the subject. Work on any other is stopped. */
function useReport<Run extends object>(
  lane: string,
  subject: ComputedRef<Run | undefined>,
  requestOf: (run: Run) => RunRequest,
): ComputedRef<SanitizerReport | undefined> {
  const last = shallowRef<{ of: Run; report: SanitizerReport }>();
  const report = computed(() =>
    last.value?.of === subject.value ? last.value?.report : undefined,
  );
  watch(subject, (of) => {
    if (!of || report.value) return;
    const job = { isWanted: true, isRunning: false };
    async function sanitize(run: Run): Promise<void> {
      job.isRunning = true;
      const found = await engine
        .sanitize({ ...requestOf(run), lane })
        .catch((error: unknown): SanitizerReport => ({
          verdict: 'error',
          findings: findingsOf(error),
        }));
      job.isRunning = false;
      if (job.isWanted) last.value = { of: run, report: found };
    }
    const timer = setTimeout(() => void sanitize(of), PAUSE_MS);
    onWatcherCleanup(() => {
      job.isWanted = false;
      clearTimeout(timer);
      if (job.isRunning) void engine.stop(lane);
    });
  });
  return report;
}

/** Sanitizes each run that gave rows after its result is on screen, and then the kernel beside it. */
export const useSanitizerStore = defineStore('sanitizer', () => {
  const run = useRunStore();
  const beside = useBesideStore();
  const enabled = kept('sanitizer.enabled', true);

  const subject = computed(() =>
    enabled.value && !run.running && run.current?.result.verdict !== 'error'
      ? run.current
      : undefined,
  );
  const report = useReport('sanitizer', subject, ({ request }) => request);
  const pending = computed(() => subject.value !== undefined && !report.value);

  const subjectB = computed(() =>
    report.value && beside.current?.b.result.verdict !== 'error' ? beside.current : undefined,
  );
  const reportB = useReport('sanitizer B', subjectB, () => beside.request());
  /** Those that A does not have too. */
  const findingsOfB = computed(() => {
    const known = new Set(report.value?.findings.map((finding) => JSON.stringify(finding)));
    return (reportB.value?.findings ?? [])
      .filter((finding) => !known.has(JSON.stringify(finding)))
      .map((finding) => ({ ...finding, message: `Side B: ${finding.message}` }));
  });

  const failsB = computed(() => reportB.value?.verdict === 'fail');

  return { enabled, report, pending, findingsOfB, failsB };
});
