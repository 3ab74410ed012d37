import { useDocumentStore, type TextDocument } from '../../stores/documents';
import { declarationsIn, includesIn, type Declaration } from './declarations';
import { inactiveLines } from './inactive';

export interface Found extends Declaration {
  document: TextDocument;
}

const partsOf = (path: string): string[] => path.split(/[\\/]/);

function beside(path: string, name: string): string {
  const parts = partsOf(path).slice(0, -1);
  for (const part of partsOf(name)) {
    if (part === '..') parts.pop();
    else if (part !== '.') parts.push(part);
  }
  return parts.join(path.startsWith('/') ? '/' : '\\');
}

/** Beside the including file, else wherever the case's include paths led the last run. */
export async function includedFile(from: string, name: string): Promise<TextDocument | undefined> {
  const documents = useDocumentStore();
  const near = await documents.load(beside(from, name)).catch(() => undefined);
  if (near && (near.onDisk !== null || near.text !== '')) return near;
  const ending = `/${partsOf(name)
    .filter((part) => !/^\.+$/.test(part))
    .join('/')}`;
  return [...documents.all.values()].find(
    ({ path, onDisk }) => onDisk !== null && partsOf(path).join('/').endsWith(ending),
  );
}

/** The file, what it includes, then what includes it: a shared file uses its includer's names. */
async function relatedFiles(document: TextDocument): Promise<TextDocument[]> {
  const included = async ({ path, text }: TextDocument) =>
    (await Promise.all(includesIn(text).map((name) => includedFile(path, name)))).flatMap(
      (file) => file ?? [],
    );
  const related = new Set([document]);
  const addIncluded = async () => {
    for (const file of related) for (const next of await included(file)) related.add(next);
  };
  await addIncluded();
  for (const other of [...useDocumentStore().all.values()])
    if ((await included(other)).includes(document)) related.add(other);
  await addIncluded();
  return [...related];
}

/** What can be named on a line, nearest first. Names in inactive branches come last. */
export async function namesAt(document: TextDocument, line: number): Promise<Found[]> {
  const all = (await relatedFiles(document)).flatMap((file) =>
    declarationsIn(file.text).map((declaration) => ({ ...declaration, document: file })),
  );
  const locals = all.filter(
    (found) => found.document === document && found.line <= line && line <= (found.lastLine ?? 0),
  );
  const inactive = inactiveLines();
  const isInactive = ({ document: { path }, line: at }: Found) =>
    Number(inactive.get(path)?.some(([first, last]) => first <= at && at <= last) ?? false);
  return [...locals.reverse(), ...all.filter(({ lastLine }) => lastLine === undefined)].sort(
    (a, b) => isInactive(a) - isInactive(b),
  );
}
