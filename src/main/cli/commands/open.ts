import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { gotAndRef, isSelfDescribing } from '../../../core/diff/sides';
import { InputError, KernelscopeError } from '../../../core/errors';
import type { EngineContext } from '../../engine/context';
import { PACKAGE_ROOT } from '../../engine/installation';
import { electronArguments, electronBinary, fetchRuntime } from '../../runtime';
import { thisHost } from '../../runtime/locations';
import { EXIT_CODES, type CommandAction, type Outcome } from '../command';

const QUOTED_LOG_CHARACTERS = 600;

const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

async function runInTerminal(context: EngineContext, paths: string[]): Promise<Outcome> {
  console.error('There is no display, so the table is printed here.');
  const areDumps = paths.every((path) => isSelfDescribing(path) || statSync(path).isDirectory());
  if (paths.length === 2 && areDumps)
    return (await import('./diff')).default(context, gotAndRef(paths), {});
  if (paths.length === 1 && isSelfDescribing(paths[0]))
    return (await import('./info')).default(context, paths, { stats: true });
  const [{ default: run }, { shippedCases }] = await Promise.all([
    import('./run'),
    import('../../engine/run/shipped'),
  ]);
  const featured = () => shippedCases().flatMap(({ path, featured }) => (featured ? path : []));
  return run(context, paths.length > 0 ? paths : featured(), {});
}

/** Returns when the window closes, or once a window that is already open has taken the files. */
async function showWindow(paths: string[]): Promise<void> {
  fetchRuntime();
  const binary = electronBinary();
  if (binary === undefined) {
    const message =
      'The window needs Electron, which could not be fetched. Make its download reachable (ELECTRON_MIRROR names a mirror), or on Linux install micromamba. Every other command works without it.';
    throw new KernelscopeError({ kind: 'device', message });
  }
  // An editor's terminal may set ELECTRON_RUN_AS_NODE, which would start no window.
  const env = {
    ...process.env,
    KERNELSCOPE_NODE: process.execPath,
    ELECTRON_RUN_AS_NODE: undefined,
  };
  const app = thisHost().packagedApp ? [] : [PACKAGE_ROOT];
  const words = [...electronArguments(binary), ...app, ...paths.map((path) => resolve(path))];
  const child = spawn(binary, words, { env, stdio: ['ignore', 'ignore', 'pipe'] });
  // Chromium's log is noise unless it fails to start.
  let log = '';
  child.stderr.on('data', (text) => (log = (log + String(text)).slice(-QUOTED_LOG_CHARACTERS)));
  for (const signal of ['SIGINT', 'SIGTERM'] as const) process.once(signal, () => child.kill());
  await once(child, 'exit');
  if (child.exitCode === 0 || child.killed) return;
  const ending = child.signalCode ?? `exit code ${child.exitCode ?? ''}`;
  const message = `The window ended (${ending}). ${log.trim().split('\n').slice(-3).join(' ')}`;
  throw new KernelscopeError({ kind: 'device', message });
}

const open: CommandAction<unknown> = async (context, paths) => {
  // This is the default command, so a mistyped command arrives here as a file.
  const missing = paths.find((path) => !existsSync(path));
  if (missing !== undefined) {
    const remedy = '"kernelscope --help" lists the commands.';
    throw new InputError({ file: missing, problem: 'no such file or command', remedy });
  }
  if (!hasDisplay()) return runInTerminal(context, paths);
  await showWindow(paths);
  return { exitCode: EXIT_CODES.pass, json: { version: 1, opened: paths }, text: () => '' };
};

export default open;
