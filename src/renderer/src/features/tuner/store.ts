import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import { fileName } from '../../../../core/errors';
import type { TuneResult } from '../../../../core/protocol/bench';
import { readTuningValues } from '../../../../core/protocol/bench-text';
import { engine } from '../../bridge';
import { notify } from '../../shell/notices';
import { kept } from '../../shell/session';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore, type FinishedRun } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import { useTimingStore } from '../timing/store';

const LANE = 'tuner';

export const useTunerStore = defineStore('tuner', () => {
  const run = useRunStore();
  const tabs = useTabStore();
  const timing = useTimingStore();
  const documents = useDocumentStore();

  /** Empty takes the case's own `tune`. */
  const typed = kept('tuner.values', '');
  const over = computed(() => readTuningValues(typed.value));
  const isMistyped = computed(() => typed.value.trim() !== '' && !over.value);
  const running = ref(false);
  const last = shallowRef<{ of: FinishedRun; result: TuneResult }>();
  const result = computed(() => last.value?.result);
  const stale = computed(() => last.value?.of !== run.current);
  const canStart = computed(() => Boolean(run.current) && !running.value && !isMistyped.value);
  const rewrite = computed(() => {
    const found = result.value?.rewrite;
    return found && 'after' in found && !stale.value ? found : undefined;
  });

  async function start(): Promise<void> {
    const of = run.current;
    if (!of || !canStart.value) return;
    running.value = true;
    last.value = undefined;
    try {
      const request = { ...timing.withSettings(run.request()), over: over.value, lane: LANE };
      last.value = { of, result: await engine.tune(request) };
    } finally {
      running.value = false;
    }
  }

  const stop = (): Promise<void> => engine.stop(LANE);

  /** An edit like any other: it can be undone, and is not saved. */
  async function writeBack(): Promise<void> {
    if (!rewrite.value) return;
    const { file, after } = rewrite.value;
    documents.setText(file, after.replaceAll('\r\n', '\n'));
    await tabs.openText({ file });
    notify(`The winner is in ${fileName(file)}, which is unsaved.`);
  }

  watch(
    () => run.casePath,
    () => ([last.value, typed.value] = [undefined, '']),
  );

  return { typed, isMistyped, running, result, stale, canStart, rewrite, start, stop, writeBack };
});
