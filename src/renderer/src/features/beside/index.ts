import { Columns2 } from '@lucide/vue';
import { defineAsyncComponent, watch } from 'vue';
import { fileName } from '../../../../core/errors';
import type { Finding } from '../../../../core/protocol/result';
import { desktop } from '../../bridge';
import { defineEditorComponent } from '../../editor/load';
import type { Feature } from '../../shell/feature';
import { useLayoutStore } from '../../shell/layout';
import { useDocumentStore } from '../../stores/documents';
import { useTableStore } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';
import { chooseSide, stagesWithKernels } from './choosing';
import { sideColumns } from './columns';
import { secondSide } from './second-side';
import { TAB, useBesideStore } from './store';

export default function besideFeature(): Feature {
  const beside = useBesideStore();
  const tabs = useTabStore();
  const table = useTableStore();
  const layout = useLayoutStore();
  const documents = useDocumentStore();

  /** B's findings, on A's rows. They mark B's text, and leave the verdict of A alone. */
  function findingsOfB(): Finding[] {
    const { a, b, rows = [] } = beside.current ?? {};
    const known = new Set(a?.result.findings.map((finding) => JSON.stringify(finding)));
    return (b?.result.findings ?? [])
      .filter((finding) => !known.has(JSON.stringify(finding)))
      .map((finding) => {
        const row = rows.findIndex((entry) => entry.b === finding.row);
        const message = `Side B: ${finding.message}`;
        return { ...finding, message, row: row < 0 ? undefined : row, regions: undefined };
      });
  }

  async function exportSide(): Promise<void> {
    const { path = '', text = '' } = documents.all.get(beside.fileB ?? '') ?? {};
    await desktop.exportFile({ name: path.replace(' (B)', '-b'), contents: text });
  }

  watch(
    () => tabs.activeId === TAB,
    (isInFront) => isInFront && (layout.detailTab = TAB),
  );

  return {
    views: [
      {
        kind: TAB,
        icon: Columns2,
        component: defineEditorComponent(() => import('./BesideView.vue')),
        resultsBelow: true,
      },
    ],
    columns: sideColumns(),
    checks: [() => ({ findings: findingsOfB(), failed: false })],
    secondSides: [secondSide()],
    reads: [() => beside.files],
    detailTabs: [
      {
        id: TAB,
        title: 'Side B',
        order: 15,
        component: defineAsyncComponent(() => import('./SidePanel.vue')),
        visible: () => beside.side !== null && table.showsCase,
      },
    ],
    commands: [
      {
        id: 'beside.choose',
        title: 'Put a Kernel Beside This Stage…',
        key: 'CmdOrCtrl+\\',
        menu: 'Tools',
        group: 5,
        button: { icon: Columns2, label: 'Side by side' },
        enabled: () => stagesWithKernels().length > 0,
        run: chooseSide,
      },
      {
        id: 'beside.takeOver',
        title: 'Take B Over as A',
        key: 'CmdOrCtrl+T',
        menu: 'Tools',
        group: 5,
        enabled: () => beside.side !== null,
        run: beside.takeOver,
      },
      {
        id: 'beside.export',
        title: 'Save Side B As…',
        menu: 'Tools',
        group: 5,
        enabled: () => beside.side !== null,
        run: exportSide,
      },
    ],
    openers: [
      {
        order: 40,
        async open([{ path }, ...others]) {
          const { side, fileA = path } = beside;
          const isKernel = others.length === 0 && /\.wgsl$/i.test(fileName(path));
          if (!side || tabs.activeId !== TAB || !isKernel || path === fileA) return false;
          const { stage, through, pass } = side;
          await beside.openFile(fileA, { stage, through, pass, shader: path });
          return true;
        },
      },
    ],
  };
}
