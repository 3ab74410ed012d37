import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import type { Result } from '../../../../core/protocol/result';
import type { Variant } from '../../../../core/protocol/run';
import { rowName } from '../../format';
import { summaryOf } from '../../results/summary';
import { contributed } from '../../shell/feature';
import { notify } from '../../shell/notices';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore, type FinishedRun } from '../../stores/run';

const KEPT_RUNS = 100;

export interface PastRun {
  case: string;
  time: string;
  verdict: Result['verdict'];
  label: string;
  summary: string;
  texts: Record<string, string>;
  variant: Variant;
}

const haveSameInputs = (a: PastRun, b: PastRun): boolean =>
  a.case === b.case &&
  JSON.stringify(a.variant) === JSON.stringify(b.variant) &&
  Object.entries(a.texts).every(([path, text]) => b.texts[path] === text);

function pastRunOf(
  { request, result, texts, startedAtMs }: FinishedRun,
  stepName: string,
): PastRun {
  const { verdict, firstFailure, findings } = result;
  return {
    case: request.case,
    time: new Date(startedAtMs).toTimeString().slice(0, 8),
    verdict,
    label:
      (verdict === 'error' ? findings.at(0)?.kind : firstFailure && rowName(firstFailure)) ??
      verdict,
    summary: summaryOf(result, stepName),
    texts,
    variant: request.variant ?? {},
  };
}

export const useHistoryStore = defineStore('history', () => {
  const run = useRunStore();
  const documents = useDocumentStore();

  /** Newest first. */
  const all = shallowRef<PastRun[]>([]);
  const ofCase = computed(() => all.value.filter((past) => past.case === run.casePath));
  const lastPass = computed(() => ofCase.value.find(({ verdict }) => verdict === 'pass'));
  /** The entry whose text was last left for an older one. It stays, even if it did not compile. */
  let leftBehind: PastRun | undefined;

  watch(
    () => run.last,
    (last) => {
      if (!last) return;
      const added = pastRunOf(last, run.outline?.stepName ?? 'step');
      // Half-typed texts would crowd out the runs that are worth going back to.
      const isReplaced = (past: PastRun, index: number) =>
        index === 0 &&
        past !== leftBehind &&
        (past.verdict === 'error' ||
          (past.verdict === added.verdict && haveSameInputs(past, added)));
      const earlier = all.value.filter((past, index) => !isReplaced(past, index));
      const keptPass = earlier.find((past) => past.case === added.case && past.verdict === 'pass');
      all.value = [
        added,
        ...earlier.filter((past, index) => index < KEPT_RUNS || past === keptPass),
      ];
    },
  );

  // The sanitizer answers later, and may fail a run whose rows all pass.
  watch(
    () => run.current && contributed('checks').some((check) => check()?.failed),
    (hasFailed) => {
      const newest = all.value.at(0);
      if (!hasFailed || newest?.verdict !== 'pass') return;
      const summary = 'The numbers match, but the sanitizer found a fault.';
      all.value = all.value.with(0, { ...newest, verdict: 'fail', label: 'sanitizer', summary });
    },
  );

  function goBackTo(past: PastRun): void {
    leftBehind = all.value.at(0);
    for (const [path, text] of Object.entries(past.texts)) documents.setText(path, text);
    run.variant = past.variant;
    notify(`Back at the text of ${past.time}. Nothing was saved, and Undo reverses it.`);
  }

  return { ofCase, lastPass, goBackTo };
});
