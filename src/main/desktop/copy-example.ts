import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, readdir, rm } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { InputError } from '../../core/errors';
import type { CopyRequest } from '../../core/protocol/desktop';
import { makeFolder, writing } from '../engine/atomic-write';
import { PACKAGE_ROOT } from '../engine/installation';
import { realPath } from '../engine/real-path';
import { describePath, isShipped } from './paths';
import { saveText } from './text-files';

function unusedFolder(parent: string, name: string): string {
  let folder = join(parent, name);
  for (let number = 2; existsSync(folder); number++) folder = join(parent, `${name}-${number}`);
  return folder;
}

/** Copies into a new folder with the installation's layout, so that relative paths still hold. */
export async function copyExample(
  request: CopyRequest,
  parent: string,
): Promise<Record<string, string>> {
  if (!isShipped(request.case))
    throw new InputError({ file: request.case, problem: 'not a shipped example' });
  if (isShipped(parent)) {
    const remedy = 'Choose a folder outside it.';
    throw new InputError({ file: parent, problem: 'part of the installation', remedy });
  }
  const folder = unusedFolder(parent, basename(request.case).split('.')[0]);
  return writing(folder, () => copyInto(folder, request)).catch(async (error: unknown) => {
    // Half of an example would pass for the whole.
    await rm(folder, { recursive: true, force: true }).catch(() => undefined);
    throw error;
  });
}

async function copyInto(folder: string, request: CopyRequest): Promise<Record<string, string>> {
  const copyOf = (path: string) => join(folder, relative(realPath(PACKAGE_ROOT), realPath(path)));
  const files = [request.case, ...request.files, ...Object.keys(request.texts)].filter(isShipped);
  // Whole folders, since other params or the case's own captures may need what this run did not.
  for (const source of new Set(files.map((file) => dirname(realPath(file))).filter(isShipped))) {
    for (const name of await readdir(source, { recursive: true })) {
      const file = join(source, name);
      if (describePath(file).kind !== 'file' || !isShipped(file)) continue;
      await makeFolder(dirname(copyOf(file)));
      await copyFile(file, copyOf(file), constants.COPYFILE_FICLONE);
      // An installation is often read-only, and a copy inherits that.
      await chmod(copyOf(file), 0o644);
    }
  }
  for (const file of files)
    if (file in request.texts) await saveText(copyOf(file), request.texts[file]);
  return Object.fromEntries(files.map((file) => [file, copyOf(file)]));
}
