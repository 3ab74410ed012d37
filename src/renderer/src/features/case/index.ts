import { Play, Square } from '@lucide/vue';
import { watch } from 'vue';
import { desktop } from '../../bridge';
import { showError } from '../../shell/dialogs';
import type { Feature } from '../../shell/feature';
import { notify } from '../../shell/notices';
import { useDocumentStore } from '../../stores/documents';
import { variantOverrides } from '../../stores/overrides';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { watchFiles } from '../../stores/watching';
import { openCaptures } from './captures';
import { followSelection, stageMarks } from './editor-link';
import ParamList from './ParamList.vue';
import RunStatus from './RunStatus.vue';
import { chooseAdapter, chooseTimeout } from './settings';
import TensorList from './TensorList.vue';

export default function caseFeature(): Feature {
  const run = useRunStore();
  const table = useTableStore();
  const documents = useDocumentStore();

  async function askTrust(): Promise<void> {
    if (await desktop.askTrust(run.casePath ?? '')) await run.run();
  }

  const askedFolders = new Set<string>();
  watch(
    () => run.last,
    (last) => {
      const folder = last?.request.case.replace(/[^\\/]*$/, '') ?? '';
      if (!last?.needsTrust || askedFolders.has(folder)) return;
      askedFolders.add(folder);
      askTrust().catch(showError);
    },
  );

  // Texts that the window holds follow their files by themselves. A finding may name a file that
  // is still missing.
  const otherInputs = () =>
    [
      ...(run.outline ? [...run.outline.dataFiles, ...run.outline.textFiles] : []),
      ...(run.outline?.missingFiles ?? []),
      ...(run.last?.result.findings.flatMap(({ file }) => file ?? []) ?? []),
    ].filter((path) => !(path in (run.last?.texts ?? {}) && documents.all.has(path)));
  watchFiles(
    { paths: otherInputs, sinceMs: () => run.last?.startedAtMs ?? 0 },
    () => run.diskRevision++,
  );

  followSelection();

  return {
    commands: [
      {
        id: 'run.again',
        title: 'Run Again',
        key: 'F5',
        menu: 'Run',
        group: 3,
        button: { icon: Play, label: 'Run' },
        enabled: () => table.source.id !== '',
        run: () => table.source.rerun(),
      },
      {
        id: 'run.stop',
        title: 'Stop',
        key: 'Shift+F5',
        menu: 'Run',
        group: 3,
        button: { icon: Square, label: 'Stop' },
        run: run.stop,
      },
      {
        id: 'run.adapter',
        title: 'Choose Adapter…',
        key: 'CmdOrCtrl+Shift+A',
        menu: 'Run',
        group: 80,
        run: chooseAdapter,
      },
      { id: 'run.timeout', title: 'Set Timeout…', menu: 'Run', group: 80, run: chooseTimeout },
      {
        id: 'run.reset',
        title: "Reset to the Case's Own Params and Captures",
        menu: 'Run',
        group: 80,
        enabled: () => variantOverrides(run.variant).length > 0,
        run: () => (run.variant = {}),
      },
      {
        id: 'run.trust',
        title: 'Trust This Folder…',
        menu: 'Run',
        group: 90,
        enabled: () => run.last?.needsTrust === true,
        run: askTrust,
      },
      {
        id: 'run.forgetTrust',
        title: 'Forget Trusted Folders',
        menu: 'Run',
        group: 90,
        async run() {
          await desktop.forgetTrust();
          notify('No folder is trusted now.');
        },
      },
    ],
    sideSections: [
      {
        id: 'params',
        title: 'Params',
        order: 20,
        component: ParamList,
        visible: () => Object.keys({ ...run.outline?.params, ...run.variant.params }).length > 0,
      },
      {
        id: 'tensors',
        title: 'Tensors',
        order: 40,
        component: TensorList,
        badge: () => run.outline?.tensors.length,
        visible: () => Boolean(run.outline?.tensors.length),
      },
    ],
    openers: [{ order: 60, open: openCaptures }],
    decorations: [stageMarks],
    statusItems: [RunStatus],
  };
}
