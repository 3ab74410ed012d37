import { watch } from 'vue';
import { showError } from '../../shell/dialogs';
import type { Feature } from '../../shell/feature';
import { useLayoutStore } from '../../shell/layout';
import { useTableStore } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';
import { useBesideStore } from '../beside/store';
import { inlineValues } from './inline-values';
import { cursor, realignSides, reveal } from './places';
import ProbePanel from './ProbePanel.vue';
import ProbeStatus from './ProbeStatus.vue';
import { useProbeStore } from './store';

export default function probeFeature(): Feature {
  const probe = useProbeStore();
  const table = useTableStore();
  const tabs = useTabStore();
  const beside = useBesideStore();
  const hasStage = (): boolean => table.showsCase && Boolean(table.selectedRow?.stage);

  // The editor turns to the store when the user picks an element, and not after their own edits.
  let revealed = '';
  let tabAtPick = tabs.activeId;
  watch(
    () => table.selectedElement,
    () => (tabAtPick = tabs.activeId),
  );
  watch(
    () => probe.sides.at(0),
    (first) => {
      const writer = first?.result?.writers.at(0);
      const key = JSON.stringify([first?.request.stage, first?.request.element]);
      if (!writer || key === revealed) return;
      revealed = key;
      // The answer takes a moment, in which the user may have turned to another tab.
      if (tabs.activeId !== tabAtPick) return;
      const isInEditor = (tabs.active?.kind ?? 'text') === 'text';
      if (isInEditor || writer.file === beside.fileA) reveal(writer).catch(showError);
    },
  );

  watch(() => probe.sides, realignSides, { flush: 'post' });

  /** The loop or function that starts nearest above the cursor, or else the first. */
  function step(offset: number): void {
    const at = cursor();
    const side = at && at.side < probe.sides.length ? at.side : 0;
    const { result, view } = probe.sides.at(side) ?? {};
    const steppers = view?.steppers.filter(({ visits }) => visits.length > 1) ?? [];
    const stepper =
      steppers.findLast(({ scope }) => {
        const start = result?.trace?.scopes[scope];
        return at && start && start.file === at.file && start.line <= at.line;
      }) ?? steppers.at(0);
    if (!stepper) return;
    const shown = Math.max(0, Math.min(stepper.shown + offset, stepper.visits.length - 1));
    probe.stepTo(side, stepper.scope, shown);
  }

  const inMenu = { menu: 'Tools', group: 2 } as const;
  const hasTrace = (): boolean => probe.sides.some(({ view }) => view);
  return {
    decorations: [inlineValues],
    statusItems: [ProbeStatus],
    detailTabs: [
      { id: 'probe', title: 'Probe', order: 20, component: ProbePanel, visible: hasStage },
    ],
    commands: [
      {
        ...inMenu,
        id: 'probe.show',
        title: 'Probe an Invocation',
        key: 'F9',
        enabled: hasStage,
        async run() {
          if (!probe.isOn) probe.picked = [0];
          const layout = useLayoutStore();
          layout.detailTab = 'probe';
          await layout.focus('detail');
        },
      },
      {
        ...inMenu,
        id: 'probe.next',
        title: 'Probe: Next Iteration',
        key: 'F10',
        enabled: hasTrace,
        run: () => step(1),
      },
      {
        ...inMenu,
        id: 'probe.previous',
        title: 'Probe: Previous Iteration',
        key: 'Shift+F10',
        enabled: hasTrace,
        run: () => step(-1),
      },
      {
        ...inMenu,
        id: 'probe.clear',
        title: 'Probe: Hide Values',
        key: 'Shift+F9',
        enabled: () => probe.isOn,
        run: () => probe.clear(),
      },
    ],
  };
}
