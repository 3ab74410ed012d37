import { randomUUID } from 'node:crypto';
import { constants, existsSync } from 'node:fs';
import { access, chmod, chown, mkdir, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from '../../core/errors';
import { realPath } from './real-path';

export type Contents = string | Uint8Array | AsyncIterable<Uint8Array>;

interface WriteOptions {
  /** The name of the unfinished file, which lies beside the finished one. Default: a new one. */
  unfinished?: string;
  /** For a file that does not exist yet. */
  mode?: number;
}

const WRITE_PROBLEMS: Record<string, string | undefined> = {
  EACCES: 'the file or its folder is read-only',
  EPERM: 'the file or its folder is read-only',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  ENOENT: 'its folder does not exist',
  EISDIR: 'it is a folder',
};

export function writeProblem(error: unknown): string {
  const { code = '', message } = error as NodeJS.ErrnoException;
  return WRITE_PROBLEMS[code] ?? message;
}

/** Turns a refusal of the operating system into an error that names the file. */
export async function writing<T>(file: string, write: () => Promise<T>): Promise<T> {
  try {
    return await write();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
    throw new InputError({ file, problem: `not saved: ${writeProblem(error)}` });
  }
}

/** Level by level, since a recursive `mkdir` reports a read-only disk as a missing folder. */
export async function makeFolder(folder: string): Promise<void> {
  if (existsSync(folder)) return;
  if (dirname(folder) !== folder) await makeFolder(dirname(folder));
  await mkdir(folder).catch((error: unknown) => {
    if (!existsSync(folder)) throw error;
  });
}

/**
 * Leaves the old file or the whole new one. The `write-file-atomic` package does not: on a disk
 * that is nearly full it takes a short write for a whole one.
 */
export async function replaceFile(
  file: string,
  contents: Contents,
  { unfinished = `.${randomUUID()}.tmp`, mode }: WriteOptions = {},
): Promise<void> {
  const before = await stat(file).catch(() => undefined);
  // A pipe or a device must stay what it is.
  if (before && !before.isFile()) return writeFile(file, contents);
  // A rename would replace a read-only file without complaint.
  if (before) await access(file, constants.W_OK);
  const real = realPath(file);
  const draft = join(dirname(real), unfinished);
  const clear = (): Promise<void> => rm(draft, { force: true }).catch(() => undefined);
  try {
    await clear();
    await writeFile(draft, contents, { flag: 'wx', flush: true, mode: before?.mode ?? mode });
    if (before) {
      // Only root may give a file away.
      await chown(draft, before.uid, before.gid).catch(() => undefined);
      await chmod(draft, before.mode);
    }
    await rename(draft, real);
  } catch (error) {
    await clear();
    throw error;
  }
}

export const writeWhole = (file: string, contents: Contents): Promise<void> =>
  writing(file, () => replaceFile(file, contents));
