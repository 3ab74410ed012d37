import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join } from 'node:path';

/** Where to look for Electron and drivers. Tests describe other machines with it. */
export interface Host {
  platform: NodeJS.Platform;
  /** The root of the file system, under which system packages lie. */
  systemRoot: string;
  /** What `scripts/offline-runtime.sh` fills: `electron/` and `lavapipe/`. */
  fallbackRuntime: string;
  /** The folder of npm's `electron` package, whose binary may not have been downloaded. */
  electronPackage: string | undefined;
  isRoot: boolean;
}

function cacheFolder(): string {
  const chosen = process.env.XDG_CACHE_HOME;
  // The XDG specification says to ignore an empty or relative value.
  return chosen && isAbsolute(chosen) ? chosen : join(homedir(), '.cache');
}

/** Found without loading the package, which would start its download. */
function electronPackage(): string | undefined {
  const manifest = createRequire(import.meta.url)
    .resolve.paths('electron')
    ?.map((folder) => join(folder, 'electron', 'package.json'))
    .find((path) => existsSync(path));
  return manifest && dirname(manifest);
}

export const thisHost = (): Host => ({
  platform: process.platform,
  systemRoot: '/',
  fallbackRuntime: join(cacheFolder(), 'kernelscope', 'runtime'),
  electronPackage: electronPackage(),
  isRoot: process.getuid?.() === 0,
});

/** The folders that may hold an unpacked Electron, npm's first. */
export const electronFolders = (host: Host): string[] => [
  ...(host.electronPackage ? [join(host.electronPackage, 'dist')] : []),
  join(host.fallbackRuntime, 'electron'),
];
