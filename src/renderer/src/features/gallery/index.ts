import { LayoutGrid } from '@lucide/vue';
import type { Feature } from '../../shell/feature';
import { useTabStore } from '../../stores/tabs';
import GalleryView from './GalleryView.vue';

export default function gallery(): Feature {
  const tabs = useTabStore();
  return {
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
