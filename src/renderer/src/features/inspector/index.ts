import { Database } from '@lucide/vue';
import { defineAsyncComponent, h } from 'vue';
import { placeOf } from '../../../../core/protocol/open-options';
import type { Command, Feature } from '../../shell/feature';
import { useRunStore } from '../../stores/run';
import { watchFiles } from '../../stores/watching';
import type { Inspection } from './inspection';
import { isLayout } from './layouts';
import { tabIdOf, useInspectorStore } from './store';

const LayoutDialog = defineAsyncComponent(() => import('./LayoutDialog.vue'));

/** Those of this machine. */
const filesOf = ({ capture: { path, layout, remote } }: Inspection): string[] => [
  ...(remote ? [] : [path]),
  ...(typeof layout === 'string' ? [layout] : []),
];

export default function inspector(): Feature {
  const store = useInspectorStore();
  const run = useRunStore();

  const reading = (path: string) =>
    [...store.byTab.values()].filter((each) => filesOf(each).includes(path));
  watchFiles(
    {
      paths: () => [...store.byTab.values()].flatMap(filesOf),
      sinceMs: (path) => Math.min(...reading(path).map(({ openedAtMs }) => openedAtMs)),
    },
    (path) => reading(path).map((each) => each.load()),
  );

  const command = (
    id: string,
    rest: Pick<Command, 'title' | 'key' | 'menu'>,
    run: (front: Inspection) => unknown,
    enabled: (front: Inspection) => boolean = () => true,
  ): Command => ({
    id: `capture.${id}`,
    group: 6,
    ...rest,
    enabled: () => store.front !== undefined && enabled(store.front),
    run: () => store.front && run(store.front),
  });
  const focus = (name: string) => () =>
    [...document.querySelectorAll<HTMLInputElement>(`input[name="${name}"]`)]
      .find((input) => input.checkVisibility())
      ?.select();
  const hasNonFinite = ({ nonFinite }: Inspection) => nonFinite.length > 0;

  return {
    views: [
      {
        kind: 'capture',
        icon: Database,
        wide: true,
        isApart: (id) => !run.outline?.dataFiles.some((path) => tabIdOf(path) === id),
        component: defineAsyncComponent(() => import('./CaptureView.vue')),
      },
    ],
    commands: [
      command(
        'find',
        { title: 'Find Tensor', key: 'CmdOrCtrl+Shift+F', menu: 'Go' },
        focus('tensor-search'),
      ),
      command(
        'element',
        { title: 'Go to Element', key: 'CmdOrCtrl+I', menu: 'Go' },
        focus('element-index'),
      ),
      command(
        'next',
        { title: 'Next Tensor with NaN or Inf', key: 'F4', menu: 'Go' },
        (front) => front.moveToNonFinite(1),
        hasNonFinite,
      ),
      command(
        'previous',
        { title: 'Previous Tensor with NaN or Inf', key: 'Shift+F4', menu: 'Go' },
        (front) => front.moveToNonFinite(-1),
        hasNonFinite,
      ),
      command('stop', { title: 'Stop Reading', key: 'CmdOrCtrl+.', menu: 'Run' }, (front) =>
        front.stop(),
      ),
      command('reload', { title: 'Reload Capture', menu: 'File' }, (front) => front.load()),
      command(
        'layout',
        { title: 'Change Raw Layout…', menu: 'File' },
        ({ capture }) => store.askLayout(capture),
        ({ takesLayout }) => takesLayout,
      ),
    ],
    overlays: [
      () => {
        const capture = store.awaitingLayout.at(0);
        return capture && h(LayoutDialog, { key: placeOf(capture, capture.path), capture });
      },
    ],
    openers: [
      {
        // Before the openers that would take a dump and its layout for two dumps.
        order: 55,
        open(entries) {
          const paths = entries.map(({ path }) => path);
          const layouts = paths.filter(isLayout);
          if (layouts.length !== 1) return false;
          for (const path of paths) if (!isLayout(path)) store.open({ path, layout: layouts[0] });
          return true;
        },
      },
      {
        order: 80,
        async open(entries) {
          for (const { path } of entries) await store.inspect({ path });
          return true;
        },
      },
    ],
  };
}
