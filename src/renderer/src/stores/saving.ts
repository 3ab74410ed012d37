import { fileName } from '../../../core/errors';
import { desktop } from '../bridge';
import { ask } from '../shell/dialogs';
import { notify } from '../shell/notices';
import { isDirty, useDocumentStore, type TextDocument } from './documents';
import { useRunStore } from './run';
import { useTabStore } from './tabs';

/** Saves a loaded text, asking what needs asking. True once the text is in a file. */
export async function saveFile(path: string): Promise<boolean> {
  const documents = useDocumentStore();
  const document = documents.all.get(path);
  if (!document || !isDirty(document)) return true;
  switch (await documents.write(document)) {
    case 'saved':
      notify(`Saved ${fileName(path)}`);
      return true;
    case 'declined':
      return false;
    case 'changed':
      return overwrite(document);
    case 'shipped':
      return offerCopy(document);
  }
}

async function overwrite(document: TextDocument): Promise<boolean> {
  const documents = useDocumentStore();
  await documents.reload(document.path);
  const choice = await ask({
    title: `${fileName(document.path)} changed on disk`,
    lines: ['Another program wrote this file after you began your edit. Saving replaces its text.'],
    choices: ['Overwrite'],
  });
  if (!choice) return false;
  documents.keepMine(document);
  return saveFile(document.path);
}

async function offerCopy(document: TextDocument): Promise<boolean> {
  const run = useRunStore();
  const isInCase = run.casePath !== null && document.path in (run.last?.texts ?? {});
  const wholeCase = isInCase && useDocumentStore().all.get(run.casePath ?? '')?.shipped;
  const choice = await ask({
    title: 'Save a copy?',
    lines: [
      `${fileName(document.path)} is part of a shipped example, which stays as it was installed.`,
      wholeCase
        ? 'The copy holds the case, its kernels with your edits, and its captures.'
        : 'The copy holds this file alone.',
    ],
    choices: ['Save a Copy…'],
  });
  if (!choice) return false;
  return wholeCase ? copyCase() : copyFile(document);
}

async function copyFile({ path, text }: TextDocument): Promise<boolean> {
  const copy = await desktop.exportFile({ name: fileName(path), contents: text });
  if (copy !== null) await moveToCopies({ [path]: copy }, { [path]: text });
  return copy !== null;
}

/** Copies the open shipped case, with its edits, to a folder of the user's choice, and opens it. */
export async function copyCase(): Promise<boolean> {
  const run = useRunStore();
  const { casePath, outline } = run;
  if (casePath === null || !outline) return false;
  const files = [casePath, ...outline.textFiles, ...outline.dataFiles];
  const edited = useDocumentStore().dirty.filter(({ path }) => files.includes(path));
  const texts = Object.fromEntries(edited.map(({ path, text }) => [path, text]));
  const copies = await desktop.copyExample({ case: casePath, files, texts });
  if (!copies) return false;
  run.open(copies[casePath], run.variant);
  await moveToCopies(copies, texts);
  notify(`Saved a copy: ${copies[casePath]}`);
  return true;
}

async function moveToCopies(
  copies: Record<string, string>,
  copiedTexts: Record<string, string>,
): Promise<void> {
  const documents = useDocumentStore();
  const tabs = useTabStore();
  const moved = Object.entries(copies).filter(([path]) => tabs.all.some(({ id }) => id === path));
  await Promise.all(moved.map(([, copy]) => documents.load(copy)));
  for (const [path, copy] of moved) {
    const text = documents.all.get(path)?.text;
    // What was typed while the copy was being made goes along, unsaved.
    if (text !== undefined && path in copiedTexts) documents.setText(copy, text);
    documents.revert(path);
    tabs.moveText(path, copy);
  }
}

export async function closeTab(id: string): Promise<void> {
  const documents = useDocumentStore();
  if (id in documents.unsaved) {
    const choice = await ask({
      title: `Save ${fileName(id)}?`,
      lines: ['It has edits that are in no file.'],
      choices: ['Save', 'Discard Edits'],
    });
    if (choice === 'Discard Edits') documents.revert(id);
    else if (!choice || !(await saveFile(id))) return;
  }
  useTabStore().remove(id);
}
