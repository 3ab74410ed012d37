import { defineStore } from 'pinia';
import { computed, reactive } from 'vue';
import type { Draft, SaveOutcome } from '../../../core/protocol/desktop';
import { desktop } from '../bridge';

export interface TextDocument {
  path: string;
  /** LF line ends, no BOM. */
  text: string;
  /** What the file holds now. Null where it does not exist. */
  onDisk: string | null;
  /** What the file held when the unsaved edit began. */
  base: string | null;
  shipped: boolean;
  /** No file stands behind it, so it is never saved. The feature that made it keeps it. */
  held?: boolean;
  /** When the file was last written before it was loaded. */
  changedAtMs?: number;
}

export const isDirty = ({ text, onDisk, held }: TextDocument): boolean =>
  !held && text !== (onDisk ?? '');

export const isInConflict = (document: TextDocument): boolean =>
  isDirty(document) && document.base !== document.onDisk;

/** The texts that the window holds, with or without a tab. Monaco's models mirror them. */
export const useDocumentStore = defineStore('documents', () => {
  const all = reactive(new Map<string, TextDocument>());
  const dirty = computed(() => [...all.values()].filter(isDirty));
  const unsaved = computed(() =>
    Object.fromEntries(dirty.value.map(({ path, text }) => [path, text])),
  );

  /** A file that does not exist yet loads as an empty text. */
  async function load(path: string): Promise<TextDocument> {
    if (!all.has(path)) {
      const { text, ...facts } = await desktop.readText(path);
      if (!all.has(path))
        all.set(path, { path, text: text ?? '', onDisk: text, base: text, ...facts });
    }
    return all.get(path) as TextDocument;
  }

  function hold(path: string, text: string): void {
    if (all.get(path)?.held) setText(path, text);
    else all.set(path, { path, text, onDisk: null, base: null, shipped: false, held: true });
  }

  function keepDraft(document: TextDocument): void {
    const { path, text, base } = document;
    if (!isDirty(document)) document.base = document.onDisk;
    void (isDirty(document) ? desktop.keepDraft({ path, text, base }) : desktop.dropDraft(path));
  }

  /** Changes a loaded text as typing would: it is unsaved, it reruns, and it can be undone. */
  function setText(path: string, text: string): void {
    const document = all.get(path);
    if (!document || document.text === text) return;
    document.text = text;
    keepDraft(document);
  }

  async function restore({ path, text, base }: Draft): Promise<void> {
    // The draft matters more than a file that can no longer be read.
    const file = await desktop.readText(path).catch(() => ({ text: null, shipped: false }));
    const document = { path, text, base, onDisk: file.text, shipped: file.shipped };
    keepDraft(document);
    all.set(path, document);
  }

  /** Follows a change on disk. Unsaved text is never replaced. */
  async function reload(path: string): Promise<void> {
    const { text } = await desktop.readText(path).catch(() => ({ text: null }));
    const document = all.get(path);
    if (!document || document.held || document.onDisk === text) return;
    if (!isDirty(document)) document.text = text ?? '';
    document.onDisk = text;
    keepDraft(document);
  }

  /** Writes without any question of its own: see `saveFile` for what the user meets. */
  async function write(document: TextDocument): Promise<SaveOutcome> {
    const { path, text, base } = document;
    const outcome = await desktop.saveText({ path, text, base });
    if (outcome === 'saved') {
      document.base = document.onDisk = text;
      keepDraft(document);
    }
    return outcome;
  }

  function revert(path: string): void {
    setText(path, all.get(path)?.onDisk ?? '');
  }

  /** Takes the file as it is now for the one that the next save may replace. */
  function keepMine(document: TextDocument): void {
    document.base = document.onDisk;
    keepDraft(document);
  }

  return { all, dirty, unsaved, load, hold, setText, restore, reload, write, revert, keepMine };
});
