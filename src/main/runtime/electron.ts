import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { electronFolders, thisHost, type Host } from './locations';

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

const executableIn = (folder: string, { platform, packagedApp }: Host): string =>
  folder === packagedApp
    ? `kernelscope-desktop${platform === 'win32' ? '.exe' : ''}`
    : (EXECUTABLES[platform] ?? 'electron');

/** npm's Electron if its binary is there, else the fallback runtime's. Never downloads. */
export const electronBinary = (host = thisHost()): string | undefined =>
  electronFolders(host)
    .map((folder) => join(folder, executableIn(folder, host)))
    .find((path) => existsSync(path));

/** The switches without which this binary does not start for this user. */
export const electronArguments = (binary: string, host = thisHost()): string[] => [
  // Chromium refuses to start its sandbox as root.
  ...(host.isRoot ? ['--no-sandbox'] : []),
  // The fallback build has no ANGLE, so its GPU process cannot start. The app may be made from it.
  ...([join(host.fallbackRuntime, 'electron'), host.packagedApp].includes(dirname(binary))
    ? ['--disable-gpu']
    : []),
];
