import { GitCompareArrows } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import { gotAndRef } from '../../../../core/diff/sides';
import type { PickRequest } from '../../../../core/protocol/desktop';
import { desktop } from '../../bridge';
import type { Feature } from '../../shell/feature';
import { watchFiles } from '../../stores/watching';
import { useDiffStore } from './store';

export default function diff(): Feature {
  const diffs = useDiffStore();

  async function pickTwo(pick: PickRequest['pick']): Promise<void> {
    const got = (await desktop.pickPaths({ title: 'The Dump to Check', pick })).at(0);
    const ref = got && (await desktop.pickPaths({ title: 'The Reference', pick })).at(0);
    if (got && ref) diffs.open({ got, ref });
  }

  function sidesOf(id: string): string[] {
    const request = diffs.requestOf(id);
    if (!request || request.remote) return [];
    return [request.got, request.ref, ...(diffs.byTab.get(id)?.shown?.shards ?? [])];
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
          const [got, ref] = gotAndRef(entries.map(({ path }) => path));
          diffs.open({ got, ref });
          return true;
        },
      },
    ],
  };
}
