import { GitCompareArrows } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { gotAndRef, shortNames } from '../../../../core/diff/sides';
import { fileName } from '../../../../core/errors';
import type { PickRequest } from '../../../../core/protocol/desktop';
import { desktop } from '../../bridge';
import type { Feature } from '../../shell/feature';
import { useTabStore } from '../../stores/tabs';
import { watchFiles } from '../../stores/watching';
import { useDiffStore } from './store';

export default function diff(): Feature {
  const tabs = useTabStore();
  const diffs = useDiffStore();

  function open(got: string, ref: string): void {
    const id = `diff ${JSON.stringify([got, ref].sort())}`;
    const names =
      fileName(got) === fileName(ref) ? shortNames([got, ref]) : [got, ref].map(fileName);
    const title = names.join(' ↔ ');
    const request = diffs.requestOf(id) ?? { got, ref };
    tabs.open({ id, kind: 'diff', title, tooltip: `${got} and ${ref}`, props: { id, request } });
    if (diffs.byTab.has(id)) void diffs.compare(id);
  }

  async function pickTwo(pick: PickRequest['pick']): Promise<void> {
    const got = (await desktop.pickPaths({ title: 'The Dump to Check', pick })).at(0);
    const ref = got && (await desktop.pickPaths({ title: 'The Reference', pick })).at(0);
    if (got && ref) open(got, ref);
  }

  function sidesOf(id: string): string[] {
    const request = diffs.requestOf(id);
    return request ? [request.got, request.ref, ...(diffs.byTab.get(id)?.shown?.shards ?? [])] : [];
  }
  watchFiles(
    {
      paths: () => [...diffs.byTab.keys()].flatMap(sidesOf),
      sinceMs: () =>
        Math.max(...[...diffs.byTab.values()].map(({ startedAtMs = 0 }) => startedAtMs)),
    },
    (path) => [...diffs.byTab.keys()].filter((id) => sidesOf(id).includes(path)).map(diffs.compare),
  );

  return {
    views: [
      {
        kind: 'diff',
        icon: GitCompareArrows,
        component: defineAsyncComponent(() => import('./DiffView.vue')),
        table: diffs.tableOf,
        isApart: () => true,
      },
    ],
    commands: [
      {
        id: 'diff.files',
        title: 'Compare Two Files…',
        menu: 'File',
        group: 3,
        run: () => pickTwo('file'),
      },
      {
        id: 'diff.folders',
        title: 'Compare Two Folders…',
        menu: 'File',
        group: 3,
        run: () => pickTwo('folder'),
      },
    ],
    openers: [
      {
        order: 70,
        open(entries) {
          if (entries.length !== 2) return false;
          open(...gotAndRef(entries.map(({ path }) => path)));
          return true;
        },
      },
    ],
  };
}
