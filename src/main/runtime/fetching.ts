import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../engine/installation';
import { electronBinary } from './electron';
import { thisHost } from './locations';

const DOWNLOAD_TIMEOUT_MS = 15 * 60_000;

/** Downloads Electron as its npm package does. Gives the reason where that fails. */
export function downloadElectron(host = thisHost()): string | undefined {
  if (host.electronPackage === undefined) return 'its npm package is not installed';
  console.error('Downloading Electron…');
  const { status, stderr } = spawnSync(process.execPath, ['install.js'], {
    cwd: host.electronPackage,
    encoding: 'utf8',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  if (status === 0) return undefined;
  const reason = /^\w*Error.*/m.exec(stderr)?.[0] ?? 'no reason given';
  console.error(`Electron's download failed: ${reason}`);
  return reason;
}

/** Does nothing but on Linux with micromamba. */
export function installFallback(part: 'electron' | 'lavapipe', host = thisHost()): void {
  if (host.platform !== 'linux' || spawnSync('micromamba', ['--version']).status !== 0) return;
  console.error(`Installing ${part} from conda-forge into ${host.fallbackRuntime}…`);
  const script = join(PACKAGE_ROOT, 'scripts', 'offline-runtime.sh');
  // Standard output belongs to the report or the protocol.
  spawnSync('bash', [script, host.fallbackRuntime, part], { stdio: ['ignore', 2, 2] });
}

let hasTried = false;

/** Gets Electron, which holds a software adapter too. Tells whether it is newly there. */
export function fetchRuntime(host = thisHost()): boolean {
  if (hasTried || electronBinary(host) !== undefined) return false;
  hasTried = true;
  if (downloadElectron(host) !== undefined) {
    installFallback('electron', host);
    installFallback('lavapipe', host);
  }
  return electronBinary(host) !== undefined;
}
