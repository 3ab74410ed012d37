import { LayoutGrid } from '@lucide/vue';
import { computed } from 'vue';
import type { Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import FamilyList from './FamilyList.vue';
import GalleryView from './GalleryView.vue';
import { useGalleryStore } from './store';

export default function gallery(): Feature {
  const tabs = useTabStore();
  const run = useRunStore();
  // Reading every shipped case must not hold up the first table.
  const hasRun = computed<boolean>((before) => before === true || run.last !== undefined);
  return {
    sideSections: [
      {
        id: 'examples',
        title: 'Examples',
        order: 5,
        component: FamilyList,
        visible: () => hasRun.value && useGalleryStore().showsExample,
      },
    ],
    views: [{ kind: 'gallery', component: GalleryView, icon: LayoutGrid, wide: true }],
    commands: [
      {
        id: 'gallery.show',
        title: 'Examples',
        key: 'CmdOrCtrl+E',
        menu: 'File',
        group: 2,
        button: { icon: LayoutGrid, label: 'Examples' },
        run: () => tabs.open({ id: 'gallery', kind: 'gallery', title: 'Examples' }),
      },
    ],
  };
}
