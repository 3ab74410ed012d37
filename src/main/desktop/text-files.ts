import { isUtf8 } from 'node:buffer';
import { constants, existsSync } from 'node:fs';
import { access, chmod, chown, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors';
import { realPath } from '../engine/real-path';

const MAX_TEXT_BYTES = 16 * 2 ** 20;
const BOM = '\ufeff';

async function readStored(file: string): Promise<string | null> {
  if (!existsSync(file)) return null;
  const stats = await stat(file);
  if (!stats.isFile()) throw new InputError({ file, problem: 'not a file' });
  if (stats.size > MAX_TEXT_BYTES) {
    throw new InputError({
      file,
      expected: `a text of at most ${MAX_TEXT_BYTES} bytes`,
      found: `${stats.size} bytes`,
    });
  }
  const bytes = await readFile(file);
  // Saving a text that was decoded with losses would destroy the bytes that were lost.
  if (!isUtf8(bytes))
    throw new InputError({ file, problem: 'not UTF-8 text', remedy: 'Save it as UTF-8.' });
  return bytes.toString('utf8');
}

export async function readText(path: string): Promise<string | null> {
  const stored = await readStored(path);
  return stored && stored.replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
}

/** Keeps the BOM of the file that it replaces, and the line end that most of its lines have. */
export async function saveText(path: string, text: string): Promise<void> {
  const stored = (await readStored(path)) ?? '';
  const isCrlf = stored.split('\r\n').length > stored.split(/(?<!\r)\n/).length;
  const lines = isCrlf ? text.replaceAll('\n', '\r\n') : text;
  await saveFile(path, (stored.startsWith(BOM) ? BOM : '') + lines);
}

const WRITE_PROBLEMS: Record<string, string> = {
  EACCES: 'the file or its folder is read-only',
  EPERM: 'the file or its folder is read-only',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  ENOENT: 'its folder does not exist',
};

/** A fixed name, so that what a killed save leaves behind can be told from the user's own files. */
const savingPath = (real: string): string =>
  join(dirname(real), `.${basename(real)}.kernelscope-saving`);

export const clearKilledSave = (file: string): Promise<void> =>
  rm(savingPath(realPath(file)), { force: true }).catch(() => undefined);

let saves: Promise<unknown> = Promise.resolve();

async function replace(real: string, contents: string | Uint8Array): Promise<void> {
  const saving = savingPath(real);
  const before = existsSync(real) ? await stat(real) : undefined;
  try {
    await clearKilledSave(real);
    await writeFile(saving, contents, { flag: 'wx', flush: true, mode: before?.mode });
    if (before) {
      // Only root may give a file away.
      await chown(saving, before.uid, before.gid).catch(() => undefined);
      await chmod(saving, before.mode);
    }
    await rename(saving, real);
  } finally {
    await clearKilledSave(real);
  }
}

export async function saveFile(file: string, contents: string | Uint8Array): Promise<void> {
  try {
    // A rename would replace a read-only file without complaint.
    if (existsSync(file)) await access(file, constants.W_OK);
    const saved = saves.then(() => replace(realPath(file), contents));
    saves = saved.catch(() => undefined);
    await saved;
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    throw new InputError({ file, problem: `not saved: ${WRITE_PROBLEMS[code] ?? message}` });
  }
}
