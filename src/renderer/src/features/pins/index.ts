import { Pin } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import type { Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';

const VIEW = 'pins';

export default function pins(): Feature {
  const run = useRunStore();
  const tabs = useTabStore();
  const component = defineAsyncComponent(() => import('./PinsView.vue'));
  return {
    views: [{ kind: VIEW, icon: Pin, component }],
    commands: [
      {
        id: 'pins.show',
        title: 'Check Pins',
        key: 'CmdOrCtrl+Alt+K',
        menu: 'Tools',
        group: 6,
        enabled: () => run.outline !== undefined,
        run: () => tabs.open({ id: VIEW, kind: VIEW, title: 'Pins' }),
      },
    ],
  };
}
