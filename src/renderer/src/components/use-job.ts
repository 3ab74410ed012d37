import { computed, ref, shallowRef, watch, type ComputedRef, type Ref } from 'vue';
import type { RunRequest } from '../../../core/protocol/run';
import { engine } from '../bridge';
import { useDocumentStore } from '../stores/documents';
import { useRunStore } from '../stores/run';

interface Finished<Report> {
  report: Report;
  request: RunRequest;
  /** The texts that the window held when the job began. */
  texts: Map<string, string>;
  /** Those that the case used. */
  files: string[];
  settings: string;
}

export interface Job<Report> {
  last: Ref<Finished<Report> | undefined>;
  running: Ref<boolean>;
  /** The report is of other texts or settings than those on screen. */
  stale: ComputedRef<boolean>;
  /** Whether this file still has the text that the report is of. */
  isUnchanged: (file: string) => boolean;
  start: (call: (request: RunRequest) => Promise<Report>) => Promise<void>;
  stop: () => Promise<void>;
}

/**
 * Long work on the open case that the user asks for, and whose report stays until another case
 * opens. `settings` gives what else the report depends on. Default: the variant and the adapter.
 */
export function useJob<Report>(lane: string, settings?: () => unknown): Job<Report> {
  const run = useRunStore();
  const documents = useDocumentStore();
  const last = shallowRef<Finished<Report>>();
  const running = ref(false);
  const current = (): string =>
    JSON.stringify([run.diskRevision, settings ? settings() : [run.variant, run.adapter]]);
  const isUnchanged = (file: string): boolean =>
    last.value?.texts.get(file) === documents.all.get(file)?.text;
  let newest = 0;

  async function start(call: (request: RunRequest) => Promise<Report>): Promise<void> {
    const number = ++newest;
    const begun = {
      request: { ...run.request(), lane },
      texts: new Map([...documents.all].map(([path, { text }]) => [path, text])),
      files: Object.keys(run.last?.texts ?? {}),
      settings: current(),
    };
    running.value = true;
    try {
      const report = await call(begun.request);
      if (number === newest) last.value = { ...begun, report };
    } finally {
      if (number === newest) running.value = false;
    }
  }

  /** The earlier report stays. */
  async function stop(): Promise<void> {
    newest++;
    if (running.value) await engine.stop(lane);
    running.value = false;
  }

  watch(
    () => run.casePath,
    () => {
      last.value = undefined;
      void stop();
    },
  );
  const stale = computed(
    () => last.value?.settings !== current() || !last.value.files.every(isUnchanged),
  );
  return { last, running, stale, isUnchanged, start, stop };
}
