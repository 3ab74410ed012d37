import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { electronFolders, thisHost } from './locations';

const EXECUTABLES: Partial<Record<NodeJS.Platform, string>> = {
  darwin: 'Electron.app/Contents/MacOS/Electron',
  win32: 'electron.exe',
};

/** npm's Electron if its binary is there, else the fallback runtime's. Never downloads. */
export const electronBinary = (host = thisHost()): string | undefined =>
  electronFolders(host)
    .map((folder) => join(folder, EXECUTABLES[host.platform] ?? 'electron'))
    .find((path) => existsSync(path));

/** The switches without which this binary does not start for this user. */
export const electronArguments = (binary: string, host = thisHost()): string[] => [
  // Chromium refuses to start its sandbox as root.
  ...(host.isRoot ? ['--no-sandbox'] : []),
  // The fallback build has no ANGLE, so its GPU process cannot start.
  ...(dirname(binary) === join(host.fallbackRuntime, 'electron') ? ['--disable-gpu'] : []),
];
