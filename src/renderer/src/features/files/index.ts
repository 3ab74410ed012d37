import { FolderOpen } from '@lucide/vue';
import { fileName } from '../../../../core/errors';
import type { PickRequest } from '../../../../core/protocol/desktop';
import { desktop } from '../../bridge';
import { pickFrom } from '../../shell/dialogs';
import type { Feature } from '../../shell/feature';
import { openPaths } from '../../shell/opening';
import { recent } from '../../shell/session';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { closeTab, copyCase, saveFile } from '../../stores/saving';
import { useTabStore } from '../../stores/tabs';
import { watchFiles } from '../../stores/watching';
import FileList from './FileList.vue';
import { isCase, isText, textFilesOfCase } from './kinds';
import StorageStatus from './StorageStatus.vue';

async function pickAndOpen(pick: PickRequest['pick']): Promise<void> {
  await openPaths(await desktop.pickPaths({ title: 'Open', pick }));
}

async function openRecent(): Promise<void> {
  const items = recent.value.map((paths) => ({
    paths,
    label: paths.map(fileName).join(', '),
    detail: paths[0],
  }));
  await openPaths((await pickFrom({ title: 'Recent files', items }))?.paths ?? []);
}

export default function files(): Feature {
  const documents = useDocumentStore();
  const tabs = useTabStore();
  const run = useRunStore();

  async function goToFile(): Promise<void> {
    const items = textFilesOfCase().map((file) => ({ label: fileName(file), detail: file }));
    const picked = await pickFrom({ title: 'Files of this case', items });
    if (picked) await tabs.openText({ file: picked.detail });
  }

  async function saveAll(): Promise<void> {
    for (const { path } of documents.dirty) if (!(await saveFile(path))) return;
  }

  // A text that the window holds is compared with the file, so a needless look costs nothing.
  watchFiles({ paths: () => [...documents.all.keys()], sinceMs: () => 0 }, (path) =>
    documents.reload(path),
  );

  return {
    statusItems: [StorageStatus],
    commands: [
      {
        id: 'file.open',
        title: 'Open…',
        key: 'CmdOrCtrl+O',
        menu: 'File',
        group: 1,
        button: { icon: FolderOpen, label: 'Open' },
        run: () => pickAndOpen('files'),
      },
      {
        id: 'file.openFolder',
        title: 'Open Folder…',
        menu: 'File',
        group: 1,
        run: () => pickAndOpen('folder'),
      },
      {
        id: 'file.recent',
        title: 'Recent Files…',
        key: 'CmdOrCtrl+R',
        menu: 'Go',
        group: 3,
        enabled: () => recent.value.length > 0,
        run: openRecent,
      },
      {
        id: 'file.save',
        title: 'Save',
        key: 'CmdOrCtrl+S',
        menu: 'File',
        group: 10,
        // A view such as two kernels side by side edits several texts at once.
        run: () => (tabs.document ? saveFile(tabs.document.path) : saveAll()),
      },
      {
        id: 'file.saveAll',
        title: 'Save All',
        key: 'CmdOrCtrl+Shift+S',
        menu: 'File',
        group: 10,
        run: saveAll,
      },
      {
        id: 'file.copyExample',
        title: 'Save a Copy of This Example…',
        menu: 'File',
        group: 10,
        enabled: () => documents.all.get(run.casePath ?? '')?.shipped === true,
        run: copyCase,
      },
      {
        id: 'file.revert',
        title: 'Revert File',
        menu: 'File',
        group: 90,
        enabled: () => (tabs.activeId ?? '') in documents.unsaved,
        run: () => documents.revert(tabs.activeId ?? ''),
      },
      {
        id: 'file.close',
        title: 'Close Tab',
        key: 'CmdOrCtrl+W',
        menu: 'File',
        group: 90,
        enabled: () => tabs.active !== undefined,
        run: () => closeTab(tabs.activeId ?? ''),
      },
      {
        id: 'go.file',
        title: 'Go to File…',
        key: 'CmdOrCtrl+P',
        menu: 'Go',
        group: 3,
        enabled: () => run.casePath !== null,
        run: goToFile,
      },
    ],
    sideSections: [
      {
        id: 'files',
        title: 'Files',
        order: 10,
        component: FileList,
        visible: () => run.casePath !== null,
      },
    ],
    openers: [
      {
        order: 10,
        open(entries) {
          const paths = entries.map(({ path }) => path);
          if (!paths.some(isCase) || !paths.every(isText)) return false;
          run.open(paths.filter(isCase)[0]);
          return true;
        },
      },
      {
        order: 50,
        async open(entries) {
          if (!entries.every(({ path, kind }) => kind === 'file' && isText(path))) return false;
          for (const { path } of entries) await tabs.openText({ file: path });
          return true;
        },
      },
    ],
  };
}
