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
  /** In the desktop app, the folder of its own Electron. */
  packagedApp?: string;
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

/** The desktop app runs its engine on the Node in its resources. macOS needs no software driver. */
function packagedApp(): string | undefined {
  const resources = dirname(process.execPath);
  return existsSync(join(resources, 'app', 'out')) ? dirname(resources) : undefined;
}

export const thisHost = (): Host => ({
  platform: process.platform,
  systemRoot: '/',
  fallbackRuntime: join(cacheFolder(), 'kernelscope', 'runtime'),
  electronPackage: electronPackage(),
  packagedApp: packagedApp(),
  isRoot: process.getuid?.() === 0,
});

/** The folders that may hold an unpacked Electron, npm's first. */
export const electronFolders = (host: Host): string[] => [
  ...(host.packagedApp ? [host.packagedApp] : []),
  ...(host.electronPackage ? [join(host.electronPackage, 'dist')] : []),
  join(host.fallbackRuntime, 'electron'),
];
