import { useDocumentStore } from './documents';

interface Change {
  path: string;
  before: string;
  after: string;
}

const jointEdits: Change[][] = [];

/** Edits several files as one step: Undo or Redo in any of them takes the others along. */
export async function editJointly(texts: Record<string, string>): Promise<Change[]> {
  const documents = useDocumentStore();
  const loaded = await Promise.all(Object.keys(texts).map((path) => documents.load(path)));
  const changes = loaded
    .map(({ path, text }) => ({ path, before: text, after: texts[path] }))
    .filter(({ before, after }) => before !== after);
  for (const { path, after } of changes) documents.setText(path, after);
  if (changes.length > 1) jointEdits.push(changes);
  return changes;
}

/** For a text that Undo or Redo has changed. A file that was edited since keeps its text. */
export function followJointEdit(path: string, was: string, now: string): void {
  const documents = useDocumentStore();
  for (const [from, to] of [
    ['after', 'before'],
    ['before', 'after'],
  ] as const) {
    const changes = jointEdits.findLast((edit) =>
      edit.some((change) => change.path === path && change[from] === was && change[to] === now),
    );
    for (const change of changes ?? [])
      if (documents.all.get(change.path)?.text === change[from])
        documents.setText(change.path, change[to]);
  }
}
