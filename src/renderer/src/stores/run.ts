import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import { findingsOf } from '../../../core/errors';
import { errorResult, type Result } from '../../../core/protocol/result';
import type {
  AdapterSetting,
  CaseOutline,
  RunReport,
  RunRequest,
  Variant,
} from '../../../core/protocol/run';
import { engine } from '../bridge';
import { kept } from '../shell/session';
import { useDocumentStore } from './documents';
import { withoutNames } from './overrides';
import { prepareIndex } from './row-index';
import { useTabStore } from './tabs';

const LANE = 'window';

/** Long enough to join the keys of a burst, short enough not to be felt. */
const TYPING_PAUSE_MS = 60;

export interface FinishedRun extends Omit<RunReport, 'outline'> {
  request: RunRequest;
  /** The case's own texts, as they ran. */
  texts: Record<string, string>;
  /** Everything else that it depended on. */
  inputs: string;
  startedAtMs: number;
}

/** The open case, and the loop that reruns it whenever its result stops matching its inputs. */
export const useRunStore = defineStore('run', () => {
  const documents = useDocumentStore();
  const tabs = useTabStore();
  const casePath = kept<string | null>('run.case', null);
  const variant = kept<Variant>('run.variant', {});
  const adapter = kept<AdapterSetting>('run.adapter', {});
  const timeoutSeconds = kept<number | null>('run.timeoutSeconds', null);

  const outline = shallowRef<CaseOutline>();
  const last = shallowRef<FinishedRun>();
  /** The last run that gave rows. They stay on show, as stale, while the text does not compile. */
  const lastWithRows = shallowRef<FinishedRun>();
  const running = ref(false);
  /** The user has opened a case, and the editor has not turned to it yet. */
  const isNewlyOpened = ref(false);
  /** Counts changes on disk to inputs that the window holds no text of. */
  const diskRevision = ref(0);

  const trimmed = shallowRef<{ from: Variant; to: Variant }>();
  /** The variant as it was set, with any params that were dropped for repeating the case. */
  const variantAsSet = computed(() =>
    trimmed.value?.to === variant.value ? trimmed.value.from : variant.value,
  );

  const inputs = computed(() =>
    JSON.stringify([
      casePath.value,
      variant.value,
      adapter.value,
      timeoutSeconds.value,
      diskRevision.value,
    ]),
  );

  const stale = computed(() => {
    const run = last.value;
    if (run?.inputs !== inputs.value) return true;
    return Object.entries(run.texts).some(
      ([path, text]) => (documents.all.get(path)?.text ?? text) !== text,
    );
  });

  /** The result of exactly what is on screen, or undefined. */
  const current = computed(() => (stale.value ? undefined : last.value));

  /** A snapshot of the case with its unsaved texts, for any engine method that runs it. */
  function request(): RunRequest {
    return {
      case: casePath.value ?? '',
      variant: JSON.parse(JSON.stringify(variant.value)) as Variant,
      texts: documents.unsaved,
      adapter: { ...adapter.value },
      timeoutSeconds: timeoutSeconds.value ?? undefined,
    };
  }

  /** Loads the texts that a run reached, and gives each as it was when the run began. */
  async function textsOf(
    files: string[],
    atStart: Map<string, string>,
    startedAtMs: number,
  ): Promise<Record<string, string>> {
    await Promise.allSettled(files.map((file) => documents.load(file)));
    const held = files.flatMap((file) => documents.all.get(file) ?? []);
    // There is no telling whether the engine read such a file before or after it was written.
    if (held.some(({ path, changedAtMs = 0 }) => !atStart.has(path) && changedAtMs > startedAtMs))
      diskRevision.value++;
    return Object.fromEntries(
      held.map(({ path, base }) => [path, atStart.get(path) ?? base ?? '']),
    );
  }

  const failed = (result: Result): Omit<RunReport, 'outline'> & { outline?: CaseOutline } => ({
    runId: '',
    result,
    elapsedMs: 0,
  });

  /** Such a param would hide the next edit of its value in the case. */
  function dropRedundant(names: string[]): void {
    const from = variantAsSet.value;
    variant.value = withoutNames(variant.value, 'params', names);
    trimmed.value = { from, to: variant.value };
  }

  let newest = 0;
  let startedInputs: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function run({ fresh = false } = {}): Promise<void> {
    clearTimeout(timer);
    if (casePath.value === null) return;
    const number = ++newest;
    startedInputs = inputs.value;
    const start = { request: request(), inputs: inputs.value, startedAtMs: Date.now() };
    const atStart = new Map([...documents.all].map(([path, { text }]) => [path, text]));
    running.value = true;

    const { outline: read, ...report } = await engine
      .run({ ...start.request, lane: LANE, fresh })
      .catch((error: unknown) => failed(errorResult(findingsOf(error))));
    if (number !== newest) return;
    if (read?.redundantParams?.length && start.inputs === inputs.value) {
      dropRedundant(read.redundantParams);
      return run({ fresh });
    }
    const reached = mergeOutline(outline.value, read, report.result);
    const texts = await textsOf(
      [start.request.case, ...(reached?.textFiles ?? [])],
      atStart,
      start.startedAtMs,
    );
    await prepareIndex(report.result.rows);
    if (number !== newest) return;

    outline.value = reached;
    last.value = { ...report, ...start, texts };
    if (report.result.verdict !== 'error' || !lastWithRows.value?.result.rows.length)
      lastWithRows.value = last.value;
    running.value = false;
    if (stale.value) runSoon();
  }

  function runSoon(delayMs = TYPING_PAUSE_MS): void {
    clearTimeout(timer);
    timer = setTimeout(() => void run(), delayMs);
  }

  /** Ends all of the engine's work, not only this lane's. */
  async function stop(): Promise<void> {
    clearTimeout(timer);
    await engine.stop();
  }

  function open(path: string, withVariant: Variant = {}): void {
    if (path !== casePath.value) outline.value = last.value = lastWithRows.value = undefined;
    casePath.value = path;
    variant.value = withVariant;
    isNewlyOpened.value = true;
    // These views hide the case's table.
    if (tabs.view?.wide || tabs.view?.table)
      tabs.activeId = tabs.all.find(({ kind }) => kind === 'text')?.id ?? null;
    void run();
  }

  watch(inputs, () => {
    if (inputs.value !== startedInputs) runSoon(0);
  });
  // An undo may lead back to the last result while a run of the abandoned text is under way.
  watch(
    () =>
      Object.keys(last.value?.texts ?? documents.unsaved).map(
        (path) => documents.all.get(path)?.text,
      ),
    (texts, before) => {
      const changed = texts.length !== before.length || texts.some((text, i) => text !== before[i]);
      if (changed && (stale.value || running.value)) runSoon();
    },
  );

  return {
    casePath,
    variant,
    variantAsSet,
    adapter,
    timeoutSeconds,
    outline,
    last,
    lastWithRows,
    current,
    stale,
    running,
    isNewlyOpened,
    diskRevision,
    request,
    open,
    run,
    stop,
  };
});

/** A case that broke half-way is read only in part. What was known of it before stays known. */
function mergeOutline(
  known: CaseOutline | undefined,
  read: CaseOutline | undefined,
  { verdict }: Result,
): CaseOutline | undefined {
  if (!known || !read || verdict !== 'error') return read ?? known;
  return {
    ...(read.stages.length < known.stages.length ? known : read),
    textFiles: [...new Set([...known.textFiles, ...read.textFiles])],
    missingFiles: read.missingFiles,
    dataFiles: [...new Set([...known.dataFiles, ...read.dataFiles])],
  };
}
