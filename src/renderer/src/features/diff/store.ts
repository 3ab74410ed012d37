import { defineStore } from 'pinia';
import { shallowReactive } from 'vue';
import { shortNames } from '../../../../core/diff/sides';
import { fileName, findingsOf } from '../../../../core/errors';
import type { DiffReport, DiffRequest } from '../../../../core/protocol/diff';
import { placeOf } from '../../../../core/protocol/open-options';
import { errorResult } from '../../../../core/protocol/result';
import { engine } from '../../bridge';
import { prepareIndex } from '../../stores/row-index';
import type { TableSource } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';

interface Comparison {
  last?: DiffReport;
  /** The last report that had rows. They stay on show, as stale, beside an error. */
  shown?: DiffReport;
  /** Set while a newer request is under way. */
  pending?: symbol;
  startedAtMs?: number;
}

const failedReport = (error: unknown): DiffReport => ({
  runId: '',
  result: { ...errorResult(findingsOf(error)), largestJump: null, details: [] },
  elapsedMs: 0,
});

/** One comparison per diff tab. The request is the tab's props, so it is restored with the tab. */
export const useDiffStore = defineStore('diff', () => {
  const tabs = useTabStore();
  const byTab = shallowReactive(new Map<string, Comparison>());

  const requestOf = (id: string) =>
    tabs.all.find((tab) => tab.id === id)?.props?.request as DiffRequest | undefined;

  async function compare(id: string): Promise<void> {
    const request = requestOf(id);
    if (!request) return;
    const [pending, startedAtMs] = [Symbol(), Date.now()];
    byTab.set(id, { ...byTab.get(id), pending, startedAtMs });
    const last = await engine.diff({ ...request, lane: id }).catch(failedReport);
    await prepareIndex(last.result.rows);
    const before = byTab.get(id);
    if (before?.pending !== pending) return;
    const shown = last.result.verdict === 'error' ? (before.shown ?? last) : last;
    byTab.set(id, { last, shown, startedAtMs });
  }

  function open(sides: DiffRequest): void {
    const [got, ref] = [sides.got, sides.ref].map((path) => placeOf(sides, path));
    const id = `diff ${JSON.stringify([got, ref].sort())}`;
    const names =
      fileName(got) === fileName(ref) ? shortNames([got, ref]) : [got, ref].map(fileName);
    const title = names.join(' ↔ ');
    const request = requestOf(id) ?? sides;
    tabs.open({ id, kind: 'diff', title, tooltip: `${got} and ${ref}`, props: { id, request } });
    if (byTab.has(id)) void compare(id);
  }

  async function forget(id: string): Promise<void> {
    byTab.delete(id);
    await engine.stop(id);
  }

  function tableOf(id: string): TableSource {
    const { last, shown, pending } = byTab.get(id) ?? {};
    const running = pending !== undefined;
    const rerun = () => compare(id);
    const drawsMap = shown?.result.rows.length === 1;
    return {
      id,
      result: last?.result,
      shown,
      stepName: 'step',
      stale: running,
      running,
      drawsMap,
      rerun,
    };
  }

  return { byTab, requestOf, open, compare, forget, tableOf };
});
