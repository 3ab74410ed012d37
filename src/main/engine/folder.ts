import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { InputError } from '../../core/errors';
import { arrange, isUnnamed } from '../../core/formats/capture';
import { checkLimit, FORMAT_LIMITS } from '../../core/formats/checks';
import { isCompanion, isHidden } from '../../core/formats/companions';
import { memberNotes } from '../../core/formats/member-notes';
import { inNaturalOrder } from '../../core/formats/natural-order';
import {
  NoNumbersError,
  UnknownFormatError,
  type Entry,
  type Listing,
} from '../../core/formats/reader';
import { onFile, type FileSource } from './file-source';
import { statsOf } from './stats-of';

/** What file managers, editors and file systems leave behind. */
const LITTER = /^(__MACOSX|\.DS_Store|\.(_|#|nfs|fuse_hidden).*|\..*\.(sw[a-p]|tmp))$/;

export interface ListedFile {
  /** Already in run order. */
  listing: Listing;
  /** Every file that was read: the one named first, then its shards or other parts. */
  sources: FileSource[];
  /** By entry name. */
  identities: Map<string, string>;
}

/** The files below a folder, by relative path with forward slashes. Hidden folders are left out. */
function filesBelow(root: string): string[] {
  const files: string[] = [];
  let visited = 0;
  const walk = (folder: string, parents: string[]): void => {
    const path = join(root, folder);
    const realPath = onFile(path, () => realpathSync.native(path));
    if (parents.includes(realPath)) return;
    for (const name of onFile(path, () => readdirSync(path))) {
      if (LITTER.test(name)) continue;
      checkLimit({ name: root }, 'files', ++visited, FORMAT_LIMITS.tensors);
      const child = join(path, name);
      const stats = onFile(child, () => (isHidden(name) ? statsOf(child) : statSync(child)));
      if (stats?.isDirectory() && !isHidden(name))
        walk(posix.join(folder, name), [...parents, realPath]);
      else if (stats?.isFile()) files.push(posix.join(folder, name));
    }
  };
  walk('', []);
  return inNaturalOrder(files, (file) => file);
}

const stemOf = (file: string): string =>
  file.replace(/(\.\w+\.index\.json|-\d{5}-of-\d{5}\.gguf|(?<=[^/])\.[a-z]\w*)$/i, '');

/** Text may be notes or settings, so a fault in it is listed and does not hide the other files. */
const MAY_BE_NO_DUMP = /(?<!\.index)\.(txt|json)$/i;

function unreadable({ message: reason }: InputError): ListedFile {
  const entries = [{ name: '', dtype: 'unknown', shape: [], reason }];
  return { listing: { format: 'unknown', entries }, sources: [], identities: new Map() };
}

/** Names each tensor by its file's path without the extension, then by its name in that file. */
export async function listFolder(
  root: string,
  listFile: (path: string) => Promise<ListedFile>,
  open: (path: string) => Promise<FileSource>,
): Promise<Omit<ListedFile, 'sources'>> {
  const dumps: string[] = [];
  const skipped: string[] = [];
  for (const file of filesBelow(root)) {
    if (!(await isCompanion(file, () => open(join(root, file))))) dumps.push(file);
    else if (!isHidden(file)) skipped.push(file);
  }
  const listed = new Map<string, ListedFile>();
  const parts = new Set<string>();
  // An index comes first, so that its shards are not listed again.
  const rank = (file: string): number => Number(!file.endsWith('.index.json'));
  for (const file of dumps.sort((a, b) => rank(a) - rank(b))) {
    if (parts.has(join(root, file))) continue;
    try {
      listed.set(file, await listFile(join(root, file)));
    } catch (error) {
      if (error instanceof NoNumbersError) skipped.push(file);
      else if (error instanceof UnknownFormatError) listed.set(file, unreadable(error));
      else if (error instanceof InputError && MAY_BE_NO_DUMP.test(file))
        listed.set(file, unreadable(error));
      else throw error;
    }
    for (const { name } of listed.get(file)?.sources ?? []) parts.add(name);
  }
  if (listed.size === 0) throw new InputError({ file: root, problem: 'the folder holds no dumps' });

  const uses = new Map<string, number>();
  for (const file of listed.keys()) uses.set(stemOf(file), (uses.get(stemOf(file)) ?? 0) + 1);
  const entries: Entry[] = [];
  const identities = new Map<string, string>();
  const notes = memberNotes([...listed].map(([file, { listing }]) => [file, listing.notes]));
  let isAnyRecorded = false;
  for (const [file, { listing, identities: own }] of inNaturalOrder([...listed], ([file]) =>
    stemOf(file),
  )) {
    const stem = uses.get(stemOf(file)) === 1 ? stemOf(file) : file;
    const prefix = listed.size === 1 ? '' : `${stem}/`;
    for (const entry of listing.entries) {
      const name = isUnnamed(listing.entries) ? stem : prefix + entry.name;
      entries.push({ ...entry, name });
      identities.set(name, own.get(entry.name) ?? '');
    }
    isAnyRecorded ||= listing.runOrder !== undefined;
  }
  if (skipped.length > 0) {
    const more = skipped.length > 5 ? ` and ${skipped.length - 5} more` : '';
    notes.push(`Left out as not dumps: ${skipped.slice(0, 5).join(', ')}${more}.`);
  }
  const runOrder = isAnyRecorded ? entries.map(({ name }) => name) : undefined;
  const listing = arrange(root, { format: 'folder', entries, notes, runOrder });
  return { listing, identities };
}
