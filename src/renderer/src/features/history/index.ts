import type { Feature } from '../../shell/feature';
import RunList from './RunList.vue';
import { useHistoryStore } from './store';

export default function historyFeature(): Feature {
  const history = useHistoryStore();
  return {
    commands: [
      {
        id: 'history.lastPass',
        title: 'Back to the Text That Last Passed',
        key: 'CmdOrCtrl+Alt+Z',
        menu: 'Edit',
        group: 3,
        enabled: () => history.lastPass !== undefined && history.lastPass !== history.ofCase[0],
        run() {
          if (history.lastPass) history.goBackTo(history.lastPass);
        },
      },
    ],
    sideSections: [
      {
        id: 'runs',
        title: 'Runs',
        order: 15,
        component: RunList,
        visible: () => history.ofCase.length > 0,
      },
    ],
  };
}
