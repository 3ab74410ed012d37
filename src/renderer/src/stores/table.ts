import { defineStore } from 'pinia';
import { computed, ref, shallowRef, watch } from 'vue';
import { isFailure, type Finding, type Result, type Row } from '../../../core/protocol/result';
import { contributed } from '../shell/feature';
import { indexOf, Page, pageOf } from './row-index';
import { useRunStore } from './run';
import { useTabStore } from './tabs';

/** What the table and the detail pane show: a run of the case, or a comparison of two files. */
export interface TableSource {
  /** A new id starts a new selection. */
  id: string;
  /** The newest outcome. */
  result?: Result;
  /** The outcome whose rows are shown, which after an error may be an older one. */
  shown?: { runId: string; result: Result };
  stepName: string;
  /** `result` no longer matches the inputs. */
  stale: boolean;
  running: boolean;
  /** Its view has the error map, so the detail pane leaves it out. */
  drawsMap?: boolean;
  rerun: () => Promise<void>;
}

const hasSameName = (a: Row, b: Row): boolean =>
  a.tensor === b.tensor && a.stage === b.stage && a.arm === b.arm;
const isSame = (a?: Row | null, b?: Row | null): boolean =>
  a && b ? a.step === b.step && hasSameName(a, b) : !a && !b;

export const useTableStore = defineStore('table', () => {
  const run = useRunStore();
  const tabs = useTabStore();

  const showsCase = computed(() => !tabs.view?.table);
  const source = computed<TableSource>(
    () =>
      tabs.view?.table?.(tabs.activeId ?? '') ?? {
        id: run.casePath ?? '',
        result: run.last?.result,
        shown: run.lastWithRows,
        stepName: run.outline?.stepName ?? 'step',
        stale: run.stale,
        running: run.running,
        rerun: () => run.run({ fresh: true }),
      },
  );
  const shown = computed(() => source.value.shown);
  const rows = computed(() => shown.value?.result.rows ?? []);
  const runId = computed(() => shown.value?.runId);
  /** The rows are not those of the present inputs, so none of them may look green. */
  const stale = computed(() => source.value.stale || shown.value?.result !== source.value.result);

  const checks = computed(() =>
    showsCase.value ? contributed('checks').flatMap((check) => check() ?? []) : [],
  );
  const findings = computed<Finding[]>(() => [
    ...(source.value.result?.findings ?? []),
    ...checks.value.flatMap((check) => check.findings),
  ]);
  const verdict = computed(() => {
    const own = source.value.result?.verdict;
    return own === 'pass' && checks.value.some(({ failed }) => failed) ? 'fail' : own;
  });

  const sideB = computed(() =>
    showsCase.value
      ? contributed('secondSides')
          .flatMap((side) => side() ?? [])
          .at(0)
      : undefined,
  );
  const awaitsB = computed(() => sideB.value !== undefined && !sideB.value.outcome);
  const failuresOfB = computed(() => sideB.value?.outcome?.failures);

  /** Of each row, the side that did worse. */
  const worseRows = computed(() => {
    const ofB = failuresOfB.value;
    if (!ofB?.size) return rows.value;
    return rows.value.map((row, index) => (isFailure(row) ? row : (ofB.get(index) ?? row)));
  });
  const failsAt = (index: number): boolean => isFailure(worseRows.value[index]);

  const selectedIndex = ref(0);
  const selectedRow = computed(() => rows.value.at(selectedIndex.value));
  const step = computed(() => selectedRow.value?.step ?? 0);
  const page = computed(() => pageOf(selectedRow.value));

  const rowIndex = computed(() => indexOf(rows.value));
  const pages = computed(() => rowIndex.value.pages);
  const shownPage = computed(() => pages.value.get(page.value) ?? new Page());
  /** The indices of each step's rows, within the selected page. */
  const steps = computed(() => shownPage.value.steps);
  const shownIndices = computed(() => steps.value.get(step.value) ?? []);
  /** The selected row's place among those. */
  const position = computed({
    get: () => shownIndices.value.indexOf(selectedIndex.value),
    set: (place) => select(shownIndices.value[place]),
  });
  /** The flat index, in C order, of the element that the user picked in the selected row. */
  const selectedElement = ref<number>();
  /** Replaced whenever the user, and not a run, selects a row. */
  const lastPicked = shallowRef<{ row: Row }>();

  function select(index: number): void {
    selectedIndex.value = index;
    lastPicked.value = { row: rows.value[index] };
  }

  /** Keeps to the same stage where the other step has it. */
  function selectStep(target: number): void {
    const indices = steps.value.get(target);
    const row = selectedRow.value;
    if (!indices || !row) return;
    select(indices.find((index) => hasSameName(rows.value[index], row)) ?? indices[0]);
  }

  function moveStep(offset: number): void {
    const numbers = [...steps.value.keys()];
    selectStep(numbers[numbers.indexOf(step.value) + offset]);
  }

  /** Turns to the page's first failure, or else keeps to the same step and row where it has them. */
  function selectPage(target: string): void {
    const indices = pages.value.get(target)?.indices;
    const now = selectedRow.value;
    if (!indices || !now) return;
    const first = (test: (row: Row) => boolean) => indices.find((index) => test(rows.value[index]));
    select(
      indices.find(failsAt) ??
        first((row) => isSame(row, { ...now, arm: row.arm })) ??
        first((row) => row.step === now.step) ??
        indices[0],
    );
  }

  function movePage(offset: number): void {
    const keys = [...pages.value.keys()];
    selectPage(keys[keys.indexOf(page.value) + offset]);
  }

  const failures = computed(() => {
    const own = rowIndex.value.failures;
    if (!failuresOfB.value?.size) return own;
    return [...new Set([...own, ...failuresOfB.value.keys()])].sort((a, b) => a - b);
  });

  /** Wraps around. */
  function moveToFailure(direction: 1 | -1): void {
    const ordered = direction === 1 ? failures.value : failures.value.toReversed();
    const next = ordered.find((index) => (index - selectedIndex.value) * direction > 0);
    if (ordered.length > 0) select(next ?? ordered[0]);
  }

  // A new first failure takes the selection. Otherwise the selection stays on its row.
  watch(
    [() => source.value.id, shown],
    ([id, now], [idBefore, before]) => {
      const first = now?.result.firstFailure;
      const selected = id === idBefore ? before?.result.rows.at(selectedIndex.value) : undefined;
      const isNews = first && !isSame(first, before?.result.firstFailure);
      const wanted = isNews || !selected ? first : selected;
      if (isSame(wanted, selectedRow.value)) return;
      selectedIndex.value = Math.max(
        rows.value.findIndex((row) => isSame(row, wanted)),
        0,
      );
    },
    { flush: 'sync' },
  );
  // So does a new first failure of B, unless a failure is selected already.
  let firstOfB: number | undefined;
  watch([failuresOfB, awaitsB], ([found, isAwaited]) => {
    if (isAwaited) return;
    const first = found?.keys().next().value;
    if (first !== undefined && first !== firstOfB && !failsAt(selectedIndex.value))
      selectedIndex.value = first;
    firstOfB = first;
  });
  watch(selectedRow, (row, before) => {
    if (!isSame(row, before)) selectedElement.value = undefined;
  });

  return {
    source,
    showsCase,
    rows,
    runId,
    stale,
    findings,
    verdict,
    sideB,
    awaitsB,
    failuresOfB,
    worseRows,
    rowIndex,
    pages,
    shownPage,
    page,
    steps,
    step,
    shownIndices,
    position,
    failures,
    selectedIndex,
    selectedRow,
    selectedElement,
    lastPicked,
    select,
    selectStep,
    moveStep,
    selectPage,
    movePage,
    moveToFailure,
  };
});
