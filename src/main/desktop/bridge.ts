import { ipcMain, type IpcMainInvokeEvent } from 'electron';
import { findingsOf } from '../../core/errors';
import type { Desktop, Reply } from '../../core/protocol/desktop';
import type { EngineHost } from './engine-host';
import type { Permissions } from './permissions';
import { PAGE_ORIGIN } from './security';

function handle(channel: string, work: (...args: never[]) => unknown): void {
  ipcMain.handle(channel, async ({ senderFrame }: IpcMainInvokeEvent, ...args): Promise<Reply> => {
    try {
      if (senderFrame?.origin !== PAGE_ORIGIN || senderFrame.parent !== null)
        throw new Error('Only the window may call the desktop.');
      return { value: await work(...(args as never[])) };
    } catch (error) {
      return { findings: findingsOf(error) };
    }
  });
}

export function serveBridge(engine: EngineHost, desktop: Desktop, permissions: Permissions): void {
  const methods = new Map<string, (...args: unknown[]) => unknown>(Object.entries(desktop));
  handle('desktop', (name: string, args: unknown[]) => {
    const method = methods.get(name);
    if (!method) throw new Error(`The desktop has no method "${name}".`);
    return method(...args);
  });
  handle('engine', (name: string, args: unknown[]) => engine.call(name, args));
  handle('dropped', (paths: string[]) => permissions.opened(paths));
}
