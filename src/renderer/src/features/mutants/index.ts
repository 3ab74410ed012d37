import { defineAsyncComponent } from 'vue';
import type { Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import CoverageStatus from './CoverageStatus.vue';
import { coverageMarks, survivorMarks } from './gutter';
import { isSurvivor, PANEL, useMutantStore } from './store';
import WaiveDialog from './WaiveDialog.vue';

export default function mutants(): Feature {
  const run = useRunStore();
  const store = useMutantStore();
  const inMenu = { menu: 'Tools', group: 6 } as const;
  const enabled = (): boolean => run.current?.result.verdict === 'pass';
  return {
    detailTabs: [
      {
        id: PANEL,
        title: 'Mutants',
        order: 60,
        component: defineAsyncComponent(() => import('./MutantPanel.vue')),
        badge: () => store.report?.mutants.filter(isSurvivor).length,
        visible: () => store.running || store.report !== undefined,
      },
    ],
    decorations: [coverageMarks, survivorMarks],
    statusItems: [CoverageStatus],
    overlays: [WaiveDialog],
    commands: [
      {
        ...inMenu,
        id: 'mutants.run',
        title: 'Test the Case with Mutants',
        key: 'CmdOrCtrl+Alt+M',
        enabled,
        run: () => store.mutate(),
      },
      {
        ...inMenu,
        id: 'mutants.runFolder',
        title: 'Test the Case and Its Folder with Mutants',
        key: 'CmdOrCtrl+Alt+Shift+M',
        enabled,
        run: () => store.mutate(true),
      },
      {
        ...inMenu,
        id: 'mutants.coverage',
        title: 'Show or Hide Line Coverage',
        key: 'CmdOrCtrl+Alt+V',
        run: () => (store.showsCoverage = !store.showsCoverage),
      },
    ],
  };
}
