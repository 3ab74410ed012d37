import { engine } from '../../bridge';
import type { Feature } from '../../shell/feature';
import { useTableStore } from '../../stores/table';
import EvidencePanel from './EvidencePanel.vue';

export default function evidence(): Feature {
  const table = useTableStore();
  const hasMismatches = () => Boolean(table.selectedRow?.mismatches);

  async function moveToMismatch(direction: 1 | -1): Promise<void> {
    const { runId = '', selectedIndex: row, selectedElement } = table;
    const from = selectedElement ?? (direction === 1 ? -1 : 0);
    const flat = await engine.nextMismatch({ runId, row }, from, direction);
    if (row === table.selectedIndex) table.selectedElement = flat ?? undefined;
  }

  return {
    detailTabs: [
      {
        id: 'evidence',
        title: 'Errors',
        order: 10,
        component: EvidencePanel,
        visible: () => table.rows.length > 0,
      },
    ],
    commands: [
      {
        id: 'go.nextMismatch',
        title: 'Next Mismatch',
        key: 'F7',
        menu: 'Go',
        group: 1,
        enabled: hasMismatches,
        run: () => moveToMismatch(1),
      },
      {
        id: 'go.previousMismatch',
        title: 'Previous Mismatch',
        key: 'Shift+F7',
        menu: 'Go',
        group: 1,
        enabled: hasMismatches,
        run: () => moveToMismatch(-1),
      },
    ],
  };
}
