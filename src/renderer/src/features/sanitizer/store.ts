import { defineStore } from 'pinia';
import { computed, onWatcherCleanup, shallowRef, watch } from 'vue';
import { findingsOf } from '../../../../core/errors';
import type { SanitizerReport } from '../../../../core/protocol/sanitizer';
import { engine } from '../../bridge';
import { kept } from '../../shell/session';
import { useRunStore, type FinishedRun } from '../../stores/run';

const LANE = 'sanitizer';

/** The sanitizer shares the device with the plain run, so it waits for a pause in typing. */
const PAUSE_MS = 400;

/** Sanitizes each run that gave rows, after its result is on screen. */
export const useSanitizerStore = defineStore('sanitizer', () => {
  const run = useRunStore();
  const enabled = kept('sanitizer.enabled', true);
  const last = shallowRef<{ of: FinishedRun; report: SanitizerReport }>();

  const subject = computed(() =>
    enabled.value && !run.running && run.current?.result.verdict !== 'error'
      ? run.current
      : undefined,
  );
  const report = computed(() =>
    subject.value && last.value?.of === subject.value ? last.value.report : undefined,
  );
  const pending = computed(() => subject.value !== undefined && !report.value);

  watch(subject, (of) => {
    if (!of || report.value) return;
    let state: 'waiting' | 'running' | 'over' = 'waiting';
    async function sanitize(finished: FinishedRun): Promise<void> {
      state = 'running';
      const found = await engine
        .sanitize({ ...finished.request, lane: LANE })
        .catch((error: unknown): SanitizerReport => ({
          verdict: 'error',
          findings: findingsOf(error),
        }));
      if (subject.value === finished) last.value = { of: finished, report: found };
      state = 'over';
    }
    const timer = setTimeout(() => void sanitize(of), PAUSE_MS);
    onWatcherCleanup(() => {
      clearTimeout(timer);
      if (state === 'running') void engine.stop(LANE);
    });
  });

  return { enabled, report, pending };
});
