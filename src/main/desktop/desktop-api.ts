import { clipboard, dialog, nativeTheme } from 'electron';
import { InputError } from '../../core/errors';
import type { Desktop, PickRequest } from '../../core/protocol/desktop';
import { realPath } from '../engine/real-path';
import { copyExample } from './copy-example';
import { changedAtMs, type FileWatcher } from './file-watcher';
import type { MainWindow } from './main-window';
import { setMenu } from './menu';
import { describePath, isShipped } from './paths';
import type { Permissions } from './permissions';
import type { Storage } from './storage';
import { clearKilledSave, readText, saveFile, saveText } from './text-files';

interface Parts {
  window: MainWindow;
  storage: Storage;
  permissions: Permissions;
  watcher: FileWatcher;
}

const PICK_PROPERTIES: Record<PickRequest['pick'], Electron.OpenDialogOptions['properties']> = {
  file: ['openFile'],
  files: ['openFile', 'multiSelections'],
  folder: ['openDirectory', 'createDirectory'],
};

export function desktopApi({ window, storage, permissions, watcher }: Parts): Desktop {
  const { settings, drafts } = storage;
  /** Only at the first session: later, a save may be under way. */
  let clearing: Promise<unknown> | undefined;

  async function pick({ title, pick, filters }: PickRequest): Promise<string[]> {
    const options = { title, filters, properties: PICK_PROPERTIES[pick] };
    return (await dialog.showOpenDialog(window.browser, options)).filePaths;
  }

  return {
    async session() {
      const kept = await drafts.all();
      await (clearing ??= Promise.all(kept.map(({ path }) => clearKilledSave(path))));
      const { workspace, recent } = settings.values;
      return {
        paths: window.takeWaitingPaths(),
        workspace,
        recent,
        drafts: kept,
        storageProblem: storage.problem,
      };
    },
    keepWorkspace: (workspace) => settings.update({ workspace }),
    keepDraft: (draft) => drafts.keep(draft),
    dropDraft: (path) => drafts.drop(path),
    async readText(path) {
      const text = await readText(path);
      const facts = { shipped: isShipped(path), realPath: realPath(path) };
      return { text, ...facts, changedAtMs: await changedAtMs(path) };
    },

    async saveText({ path, text, base }) {
      // The path that was checked is the path that is written, whatever `..` and links it held.
      const real = realPath(path);
      if (isShipped(real)) return 'shipped';
      if (!(await permissions.confirmWrite(real))) return 'declined';
      const current = await readText(real);
      if (current !== null && current !== base && current !== text) return 'changed';
      await saveText(real, text);
      return 'saved';
    },

    async exportFile({ name, contents, filters }) {
      const options = { defaultPath: name, filters };
      const { canceled, filePath: file } = await dialog.showSaveDialog(window.browser, options);
      if (canceled) return null;
      if (isShipped(file)) throw new InputError({ file, problem: 'part of the installation' });
      await saveFile(file, contents);
      permissions.allowWrite(file);
      return file;
    },

    async copyExample(request) {
      const parent = (await pick({ title: 'Folder for the Copy', pick: 'folder' })).at(0);
      if (parent === undefined) return null;
      const copies = await copyExample(request, parent);
      for (const copy of Object.values(copies)) permissions.allowWrite(copy);
      const caseCopy = copies[request.case];
      permissions.opened([caseCopy]);
      if (permissions.isTrusted(request.case, Object.keys(request.texts)))
        await permissions.trust(caseCopy);
      return copies;
    },

    async pickPaths(request) {
      const paths = await pick(request);
      permissions.opened(paths);
      return paths;
    },
    describePaths: (paths) => Promise.resolve(paths.map(describePath)),
    watch: (readAtMs) => watcher.watch(readAtMs),
    askTrust: (casePath) => permissions.confirmTrust(casePath),
    forgetTrust: () => settings.update({ trustedFolders: [] }),
    setMenu(entries) {
      setMenu(entries, settings.values.recent, window);
      return Promise.resolve();
    },

    async setTheme(theme) {
      nativeTheme.themeSource = theme;
      await settings.update({ theme: nativeTheme.themeSource });
    },
    copyText: async (text) => clipboard.writeText(text),
  };
}
