import { SlidersHorizontal } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import type { Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import { useTunerStore } from './store';

const TAB = 'tuner';

export default function tunerFeature(): Feature {
  const run = useRunStore();
  const tabs = useTabStore();
  const tuner = useTunerStore();
  return {
    views: [
      {
        kind: TAB,
        icon: SlidersHorizontal,
        component: defineAsyncComponent(() => import('./TunerView.vue')),
        wide: true,
      },
    ],
    commands: [
      {
        id: 'tuner.open',
        title: 'Tune Defines and Overrides…',
        key: 'CmdOrCtrl+Shift+U',
        menu: 'Tools',
        group: 6,
        enabled: () => run.casePath !== null,
        run: () => tabs.open({ id: TAB, kind: TAB, title: 'Tuner' }),
      },
      {
        id: 'tuner.write',
        title: "Write the Tuner's Winner into the Case",
        menu: 'Tools',
        group: 6,
        enabled: () => tuner.rewrite !== undefined,
        run: tuner.writeBack,
      },
    ],
  };
}
