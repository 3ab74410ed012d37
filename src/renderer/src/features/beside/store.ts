import { defineStore } from 'pinia';
import { computed, onWatcherCleanup, shallowRef, watch } from 'vue';
import type { TypedLaunchKeys } from '../../../../core/case/launch-keys';
import { fileName, findingsOf } from '../../../../core/errors';
import {
  LAUNCH_KEYS,
  requestOfSide,
  type LaunchKeys,
  type SideB,
  type SidesReport,
} from '../../../../core/protocol/beside';
import { errorResult } from '../../../../core/protocol/result';
import type { RunRequest } from '../../../../core/protocol/run';
import { engine } from '../../bridge';
import { ask } from '../../shell/dialogs';
import { notify } from '../../shell/notices';
import { kept } from '../../shell/session';
import { useDocumentStore } from '../../stores/documents';
import { editJointly } from '../../stores/joint-edits';
import { useRunStore, type FinishedRun } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';

export const TAB = 'beside';
const TYPING_PAUSE_MS = 60;

interface Pairing {
  case: string;
  fileA: string;
  /** What B is, such as `at HEAD`. */
  title: string;
  side: SideB;
  /** B's own launch keys, as they stand in their fields. */
  typed: TypedLaunchKeys;
  /** Set where B has no file: its text when it was opened, and now. */
  texts?: { first: string; now: string };
}

export interface OtherVersion extends LaunchKeys, Pick<SideB, 'includes'> {
  /** A kernel or an include of the case. */
  file: string;
  text: string;
  title: string;
  /** Default: the first stage whose kernel is `file`. */
  stage?: string;
  pass?: number;
  line?: number;
}

/** Side B, and the loop that compares it with A whenever either changes. */
export const useBesideStore = defineStore('beside', () => {
  const run = useRunStore();
  const tabs = useTabStore();
  const documents = useDocumentStore();

  /** Outlives its tab, so that closing that loses no edit. */
  const pairing = kept<Pairing | null>('beside', null);
  const left = computed(() => (pairing.value?.case === run.casePath ? pairing.value : null));
  const open = computed(() => (tabs.all.some(({ id }) => id === TAB) ? left.value : null));
  const side = computed(() => open.value?.side ?? null);
  const fileA = computed(() => open.value?.fileA);
  const fileB = computed(() => side.value?.shader);
  const textB = computed(() => documents.all.get(fileB.value ?? '')?.text);
  /** The line that the editors should show next. */
  const destination = shallowRef<{ line: number }>();

  function requestWithText(): RunRequest {
    const request = run.request();
    if (fileB.value === undefined || textB.value === undefined) return request;
    return { ...request, texts: { ...request.texts, [fileB.value]: textB.value } };
  }

  /** B's request, for any engine method that runs a case. */
  const request = (): RunRequest =>
    side.value ? requestOfSide(requestWithText(), side.value) : run.request();

  const last = shallowRef<{ of: FinishedRun; inputs: string; report: SidesReport }>();
  const inputs = computed(() => {
    const read = last.value?.report.b.outline.textFiles ?? [];
    const texts = read.map((file) => documents.all.get(file)?.text);
    return JSON.stringify([side.value, textB.value, texts]);
  });
  const files = computed(() =>
    side.value ? [side.value.shader, ...(last.value?.report.b.outline.textFiles ?? [])] : [],
  );
  /** The comparison of exactly what is on screen, or undefined. */
  const current = computed(() =>
    side.value && last.value?.of === run.current && last.value?.inputs === inputs.value
      ? last.value.report
      : undefined,
  );
  /** The comparison whose rows are those of the table, which may be out of date. */
  const shown = computed(() =>
    side.value && last.value?.of === run.lastWithRows ? last.value?.report : undefined,
  );

  async function compare(of: FinishedRun, asked: SideB, isWanted: () => boolean): Promise<void> {
    const atStart = inputs.value;
    const report = await engine
      .compareSides({ ...requestWithText(), lane: TAB }, asked)
      .catch((error: unknown): SidesReport => {
        const outline = run.outline as SidesReport['a']['outline'];
        const failed = { ...of, outline, result: errorResult(findingsOf(error)) };
        return { a: failed, b: failed, rows: [] };
      });
    // B's own includes must be held, so that a change to them is seen.
    await Promise.allSettled(report.b.outline.textFiles.map((file) => documents.load(file)));
    if (isWanted()) last.value = { of, inputs: atStart, report };
  }

  watch(
    [() => run.current, inputs, current],
    ([of]) => {
      const asked = side.value;
      if (!of || !asked || textB.value === undefined || current.value) return;
      let isWanted = true;
      const timer = setTimeout(() => void compare(of, asked, () => isWanted), TYPING_PAUSE_MS);
      onWatcherCleanup(() => {
        isWanted = false;
        clearTimeout(timer);
        // An endless B would hold the device, and with it A's next run.
        void engine.stop(TAB);
      });
    },
    { immediate: true },
  );

  async function load({ fileA: a, side: { shader }, texts }: Pairing): Promise<void> {
    if (texts) documents.hold(shader, texts.now);
    await Promise.all([documents.load(a), documents.load(shader)]);
  }

  async function show(next: Pairing): Promise<void> {
    await load(next);
    pairing.value = next;
    tabs.open({ id: TAB, kind: TAB, title: `${fileName(next.fileA)} A | B` });
  }

  async function mayReplace(): Promise<boolean> {
    const { fileA: file = '', texts } = pairing.value ?? {};
    if (!texts || [texts.first, documents.all.get(file)?.text].includes(texts.now)) return true;
    const choice = await ask({
      title: 'Replace side B?',
      lines: [`Your version of ${fileName(file)} on side B has edits that are in no file.`],
      choices: ['Discard Its Edits'],
    });
    return choice !== undefined;
  }

  async function replace(next: Omit<Pairing, 'case' | 'typed'>): Promise<void> {
    const typed = LAUNCH_KEYS.flatMap((key): [string, string][] => {
      const value = next.side[key];
      return value ? [[key, typeof value === 'string' ? value : JSON.stringify(value)]] : [];
    });
    if (!(await mayReplace())) return;
    last.value = undefined;
    await show({ ...next, case: run.casePath ?? '', typed: Object.fromEntries(typed) });
  }

  /** Puts another version of a file beside it. It stands in wherever the case uses that file. */
  async function openText({ file, text, title, line, ...keys }: OtherVersion): Promise<void> {
    const stages = run.outline?.stages ?? [];
    const user = stages.find(({ kernels }) => kernels.some((kernel) => file in kernel.inactive));
    const stage = keys.stage ?? user?.name ?? '';
    const shader = file.replace(/(\.\w+)?$/, ' (B)$1');
    const texts = { first: text, now: text };
    await replace({ fileA: file, title, texts, side: { ...keys, stage, shader, replaces: file } });
    destination.value = line === undefined ? undefined : { line };
  }

  const openFile = (beside: string, next: SideB): Promise<void> =>
    replace({ fileA: beside, title: fileName(next.shader), side: next });

  async function setKeys(typed: TypedLaunchKeys): Promise<void> {
    const { readLaunchKeys } = await import('../../../../core/case/launch-keys');
    if (!open.value) return;
    const unset = Object.fromEntries(LAUNCH_KEYS.map((key) => [key, undefined]));
    open.value.side = { ...open.value.side, ...unset, ...readLaunchKeys(typed) };
    open.value.typed = typed;
  }

  async function takeOver(): Promise<void> {
    if (!side.value) return;
    const { replaces, shader } = side.value;
    const changes = await editJointly(await engine.takeOver(requestWithText(), side.value));
    tabs.remove(TAB);
    pairing.value = null;
    // Undo acts on the text in front, so that must be one that was changed.
    const front = changes.find(({ path }) => path === replaces) ?? changes.at(0);
    if (!front) return tabs.openText({ file: replaces ?? shader });
    const linesBefore = front.before.split('\n');
    const changed = front.after.split('\n').findIndex((line, index) => line !== linesBefore[index]);
    await tabs.openText({ file: front.path, line: changed < 0 ? undefined : changed + 1 });
    const names = changes.map(({ path }) => fileName(path)).join(' and ');
    notify(`B is now A. The change to ${names} is unsaved.`);
  }

  watch(textB, (text) => {
    if (open.value?.texts && text !== undefined) open.value.texts.now = text;
  });
  watch(left, () => left.value ?? tabs.remove(TAB));
  if (open.value) load(open.value).catch(() => tabs.remove(TAB));

  return {
    left,
    open,
    side,
    fileA,
    fileB,
    files,
    destination,
    current,
    shown,
    request,
    show,
    openText,
    openFile,
    setKeys,
    takeOver,
  };
});
