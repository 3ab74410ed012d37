import { Ruler } from '@lucide/vue';
import { defineAsyncComponent } from 'vue';
import type { Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import { useLimitStore, VIEW } from './store';

export default function limits(): Feature {
  const run = useRunStore();
  const tabs = useTabStore();
  const component = defineAsyncComponent(() => import('./LimitsView.vue'));
  return {
    views: [{ kind: VIEW, icon: Ruler, component }],
    commands: [
      {
        id: 'limits.propose',
        title: 'Propose Limits from Evidence',
        key: 'CmdOrCtrl+Alt+E',
        menu: 'Tools',
        group: 6,
        enabled: () => Boolean(run.current?.result.rows.length),
        run() {
          tabs.open({ id: VIEW, kind: VIEW, title: 'Limits' });
          return useLimitStore().propose();
        },
      },
    ],
  };
}
