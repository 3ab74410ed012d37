import { isUtf8 } from 'node:buffer';
import { existsSync } from 'node:fs';
import { readFile, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { InputError } from '../../core/errors';
import { replaceFile, writing } from '../engine/atomic-write';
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

/** A fixed name, so that what a killed save leaves behind can be told from the user's own files. */
const savingName = (file: string): string => `.${basename(realPath(file))}.kernelscope-saving`;

export const clearKilledSave = (file: string): Promise<void> =>
  rm(join(dirname(realPath(file)), savingName(file)), { force: true }).catch(() => undefined);

let saves: Promise<unknown> = Promise.resolve();

export function saveFile(file: string, contents: string | Uint8Array): Promise<void> {
  const saved = saves.then(() => replaceFile(file, contents, { unfinished: savingName(file) }));
  saves = saved.catch(() => undefined);
  return writing(file, () => saved);
}
