import { existsSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { npm, say } from './commands.js';

const SOURCES = [
  'src',
  'scripts/build',
  'electron.vite.config.ts',
  'package.json',
  'package-lock.json',
  'tsconfig.base.json',
];
const OUTPUTS = ['out/main', 'out/preload', 'out/renderer'];

/** What is at and under a path. Folders count, since removing a file changes only its folder. */
function entriesAt(path) {
  if (!existsSync(path)) return [];
  const entry = statSync(path);
  const names = entry.isDirectory() ? readdirSync(path) : [];
  return [entry, ...names.flatMap((name) => entriesAt(join(path, name)))];
}

export function buildIsCurrent(root) {
  const sources = SOURCES.flatMap((path) => entriesAt(join(root, path)));
  const changedMs = Math.max(...sources.map((entry) => entry.mtimeMs));
  return OUTPUTS.every((path) => {
    const files = entriesAt(join(root, path)).filter((entry) => entry.isFile());
    return files.length > 0 && files.every((file) => file.mtimeMs >= changedMs);
  });
}

export function build(root) {
  if (buildIsCurrent(root)) return;
  say('Building…');
  const started = new Date();
  npm(root, 'run --silent build -- --logLevel warn');
  // A file saved during the build may not be in it, so it must count as newer.
  utimesSync(join(root, 'out/main/cli.js'), started, started);
}
