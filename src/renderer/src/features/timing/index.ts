import { Timer } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import {
  conditionLabels,
  ratioText,
  spreadText,
  timeText,
} from '../../../../core/protocol/bench-text';
import type { Row } from '../../../../core/protocol/result';
import type { Column, Feature } from '../../shell/feature';
import { useLayoutStore } from '../../shell/layout';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { useBesideStore } from '../beside/store';
import { useTimingStore } from './store';

type Cell = ReturnType<Column['cell']>;

const PANEL = 'timing';
const RATIO_TONES = { faster: 'pass', slower: 'warn', 'no difference': 'muted' } as const;

export default function timingFeature(): Feature {
  const run = useRunStore();
  const table = useTableStore();
  const layout = useLayoutStore();
  const beside = useBesideStore();
  const timing = useTimingStore();
  const isShown = (): boolean => timing.isOn && table.showsCase;
  const blank = (): Cell => ({ text: timing.isBusy ? '…' : '–', tone: 'muted' });

  function timeCell(row: Row): Cell {
    const time = timing.timeOf(row);
    if (!time || !timing.current) return blank();
    const title = [spreadText(time.spread), ...conditionLabels(timing.current)].join('; ');
    return { text: timeText(time.medianUs), title };
  }

  function ratioCell(row: Row): Cell {
    const ratio = timing.ratioOf(row);
    if (!ratio) return blank();
    const title = `A takes ${timeText(ratio.aUs)}, and B ${timeText(ratio.bUs)}.`;
    return { text: ratioText(ratio), tone: RATIO_TONES[ratio.verdict], title };
  }

  return {
    columns: [
      {
        id: 'time',
        get title() {
          return run.last?.result.adapter?.software ? 'CPU time' : 'Time';
        },
        about: "The median time of the row's stage",
        order: 60,
        widthPx: 62,
        replaces: ['meanAbsRef'],
        cell: timeCell,
        visible: isShown,
      },
      {
        id: 'speed',
        title: 'Speed of B',
        about: 'A and B are timed in turns. The interval holds the true ratio with 95% confidence.',
        order: 61,
        widthPx: 190,
        replaces: ['between'],
        cell: ratioCell,
        visible: () => isShown() && beside.side !== null,
      },
    ],
    detailTabs: [
      {
        id: PANEL,
        title: 'Timing',
        order: 40,
        component: defineAsyncComponent(() => import('./TimingPanel.vue')),
        visible: isShown,
      },
    ],
    commands: [
      {
        id: 'timing.toggle',
        title: 'Time Stages, On or Off',
        key: 'CmdOrCtrl+Shift+T',
        menu: 'Tools',
        group: 6,
        button: { icon: Timer, label: 'Time' },
        enabled: () => run.casePath !== null,
        run() {
          timing.isOn = !timing.isOn;
          if (timing.isOn) layout.detailTab = PANEL;
        },
      },
    ],
  };
}
