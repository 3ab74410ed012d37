import { effectScope, watch } from 'vue';
import { useDocumentStore, type TextDocument } from '../stores/documents';
import { followJointEdit } from '../stores/joint-edits';
import { showMarks } from './marks';
import { monaco } from './monaco';

type Model = monaco.editor.ITextModel;

const models = new Map<string, Model>();
const paths = new WeakMap<Model, string>();

function languageOf(path: string): string {
  if (/\.(ya?ml|json)$/i.test(path)) return 'yaml';
  return /\.[cm]?[jt]s$/i.test(path) ? 'typescript' : 'wgsl';
}

/** Replaces only what differs, as one undoable edit, so the cursor and the view stay put. */
function editTo(model: Model, text: string): void {
  const old = model.getValue(monaco.editor.EndOfLinePreference.LF);
  if (old === text) return;
  const shorter = Math.min(old.length, text.length);
  const isLowSurrogate = (index: number) => (old.charCodeAt(index) & 0xfc00) === 0xdc00;
  let head = 0;
  while (head < shorter && old[head] === text[head]) head++;
  if (isLowSurrogate(head)) head--;
  let tail = 0;
  while (tail < shorter - head && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  if (isLowSurrogate(old.length - tail)) tail--;
  const range = monaco.Range.fromPositions(
    model.getPositionAt(head),
    model.getPositionAt(old.length - tail),
  );
  model.pushStackElement();
  model.pushEditOperations(
    null,
    [{ range, text: text.slice(head, text.length - tail) }],
    () => null,
  );
  model.pushStackElement();
}

function createModel({ path, text, held, beforeEdit = text }: TextDocument): Model {
  const documents = useDocumentStore();
  const model = monaco.editor.createModel(
    held ? text : beforeEdit,
    languageOf(path),
    monaco.Uri.file(path),
  );
  model.setEOL(monaco.editor.EndOfLineSequence.LF);
  editTo(model, text);
  model.onDidChangeContent(({ isUndoing, isRedoing }) => {
    const was = documents.all.get(path)?.text ?? '';
    const now = model.getValue(monaco.editor.EndOfLinePreference.LF);
    documents.setText(path, now);
    if (isUndoing || isRedoing) followJointEdit(path, was, now);
  });
  effectScope(true).run(() => {
    watch(
      () => documents.all.get(path)?.text ?? '',
      (now) => editTo(model, now),
      { flush: 'sync' },
    );
    showMarks(model, path);
  });
  models.set(path, model);
  paths.set(model, path);
  return model;
}

/** A loaded document's one model, for any editor. It holds the undo history: do not dispose of it. */
export const modelOf = (document: TextDocument): Model =>
  models.get(document.path) ?? createModel(document);

export const pathOf = (model: Model | null): string | undefined =>
  model ? paths.get(model) : undefined;
