import { Grid3x3 } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import type { Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import { VIEW } from './store';

export default function sweep(): Feature {
  const run = useRunStore();
  const tabs = useTabStore();
  const component = defineAsyncComponent(() => import('./SweepView.vue'));
  return {
    views: [{ kind: VIEW, icon: Grid3x3, component }],
    commands: [
      {
        id: 'sweep.show',
        title: 'Sweep Sizes and Inputs…',
        key: 'CmdOrCtrl+Alt+W',
        menu: 'Tools',
        group: 6,
        enabled: () => run.outline !== undefined,
        run: () => tabs.open({ id: VIEW, kind: VIEW, title: 'Sweep' }),
      },
    ],
  };
}
