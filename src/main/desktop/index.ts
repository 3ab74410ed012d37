import { join, resolve } from 'node:path';
import { app } from 'electron';
import { serveBridge } from './bridge';
import { desktopApi } from './desktop-api';
import { EngineHost } from './engine-host';
import { FileWatcher } from './file-watcher';
import { MainWindow } from './main-window';
import { setMenu } from './menu';
import { Permissions } from './permissions';
import { lockDown, registerScheme } from './security';
import { isWritable, Storage } from './storage';

const namedPaths = process.argv
  .filter((word) => !word.startsWith('-'))
  .slice(process.defaultApp ? 2 : 1)
  .map((path) => resolve(path));

function start(folder: string): void {
  const window = new MainWindow();
  const storage = new Storage(folder, window);
  const { settings } = storage;
  const permissions = new Permissions(settings, window);
  const engine = new EngineHost(permissions, window);
  const watcher = new FileWatcher((path) => window.send('fileChanged', path));

  const open = (paths: string[]) => {
    permissions.opened(paths);
    window.open(paths);
  };
  open(namedPaths);
  engine.start();
  app.on('second-instance', (_event, _argv, _folder, paths) => open(paths as string[]));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    open([path]);
  });

  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    const closing = [storage.flush(), watcher.close(), engine.close()];
    void Promise.allSettled(closing).then(() => app.exit());
  });

  serveBridge(engine, desktopApi({ window, storage, permissions, watcher }), permissions);
  void app.whenReady().then(() => {
    lockDown();
    // The bar is there from the start, so the page does not jump when it fills the menus.
    setMenu([], [], window);
    window.create(settings);
    storage.guardClosing();
  });
}

app.setName('Kernelscope');
app.setPath(
  'userData',
  process.env.KERNELSCOPE_SETTINGS ?? join(app.getPath('appData'), 'Kernelscope'),
);
// The GPU belongs to the kernel under test: an endless shader must not freeze the Stop button.
app.disableHardwareAcceleration();
registerScheme();

// Two processes on one settings folder would overwrite each other's drafts.
// The lock is also refused where the folder cannot be written, which must not keep the window shut.
const folder = app.getPath('userData');
if (app.requestSingleInstanceLock(namedPaths) || !isWritable(folder)) start(folder);
else app.exit();
