import { constants, existsSync } from 'node:fs';
import { chmod, copyFile, mkdir } from 'node:fs/promises';
import { basename, dirname, join, relative } from 'node:path';
import { InputError } from '../../core/errors';
import type { CopyRequest } from '../../core/protocol/desktop';
import { PACKAGE_ROOT } from '../engine/installation';
import { describePath, isShipped, realPath } from './paths';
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
  const files = new Set([request.case, ...request.files, ...Object.keys(request.texts)]);
  const copies: Record<string, string> = {};
  for (const file of [...files].filter(isShipped)) {
    const copy = join(folder, relative(realPath(PACKAGE_ROOT), realPath(file)));
    await mkdir(dirname(copy), { recursive: true });
    if (describePath(file).kind === 'file') {
      await copyFile(file, copy, constants.COPYFILE_FICLONE);
      // An installation is often read-only, and a copy inherits that.
      await chmod(copy, 0o644);
    }
    if (file in request.texts) await saveText(copy, request.texts[file]);
    copies[file] = copy;
  }
  return copies;
}
