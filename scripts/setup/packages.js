import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { npm, say } from './commands.js';

const packagesIn = (lockFile) => JSON.parse(readFileSync(lockFile, 'utf8')).packages;

/** npm writes its own record of `node_modules` last, so an interrupted install has none. */
export function packagesAreCurrent(root) {
  const record = join(root, 'node_modules', '.package-lock.json');
  if (!existsSync(record)) return false;
  const installed = packagesIn(record);
  return Object.entries(packagesIn(join(root, 'package-lock.json'))).every(([path, wanted]) =>
    path in installed ? installed[path].version === wanted.version : path === '' || wanted.optional,
  );
}

export function installPackages(root) {
  if (packagesAreCurrent(root)) return;
  if (lstatSync(join(root, 'node_modules'), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new Error(
      'node_modules does not match package-lock.json, and is a link to a folder that an install ' +
        'would empty. Run "npm ci" where it leads, or remove the link.',
    );
  }
  say('Installing npm packages…');
  npm(root, 'ci --include=dev --no-audit --no-fund --loglevel=error');
}
