import { defineStore } from 'pinia';
import { computed, reactive } from 'vue';
import { findingsOf } from '../../../core/errors';
import type { Draft, SaveOutcome } from '../../../core/protocol/desktop';
import { desktop } from '../bridge';

export interface TextDocument {
  path: string;
  /** With links followed. */
  realPath: string;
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
  /** The text before the last edit, so that an editor that opens later can still undo that. */
  beforeEdit?: string;
  /** Set while a file that was here is gone: its last text, and why if it was not deleted. */
  lost?: { text: string; problem?: string };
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

  const namesOf = ({ realPath }: TextDocument): TextDocument[] =>
    [...all.values()].filter((other) => !other.held && other.realPath === realPath);

  /**
   * The same text under the file's other names, such as a link and its target. Each name has a
   * document, because a case finds includes from the name that it uses. They change as one.
   */
  function twinsOf(path: string): TextDocument[] {
    const document = all.get(path);
    if (!document || document.held) return [];
    return namesOf(document).filter((other) => other.path !== path && other.text === document.text);
  }

  /** Gives a file's unsaved edit to those of its names that have none of their own. */
  function shareEdit(path: string): void {
    const names = namesOf(all.get(path) as TextDocument);
    const edited = names.find(isDirty);
    if (!edited) return;
    for (const name of names.filter((other) => !isDirty(other))) {
      Object.assign(name, { text: edited.text, base: edited.base });
      keepDraft(name);
    }
  }

  /** A file that does not exist yet loads as an empty text. */
  async function load(path: string): Promise<TextDocument> {
    if (!all.has(path)) {
      const { text, ...facts } = await desktop.readText(path);
      if (!all.has(path))
        all.set(path, { path, text: text ?? '', onDisk: text, base: text, ...facts });
      shareEdit(path);
    }
    return all.get(path) as TextDocument;
  }

  function hold(path: string, text: string): void {
    if (all.get(path)?.held) setText(path, text);
    else
      all.set(path, {
        path,
        realPath: path,
        text,
        onDisk: null,
        base: null,
        shipped: false,
        held: true,
      });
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
    for (const name of [document, ...twinsOf(path)]) {
      name.beforeEdit = name.text;
      name.text = text;
      keepDraft(name);
    }
  }

  async function restore({ path, text, base }: Draft): Promise<void> {
    // The draft matters more than a file that can no longer be read.
    const {
      text: onDisk,
      shipped,
      realPath,
    } = await desktop.readText(path).catch(() => ({ text: null, shipped: false, realPath: path }));
    const document = { path, realPath, text, base, onDisk, shipped };
    keepDraft(document);
    all.set(path, document);
  }

  /** Follows a change on disk. Unsaved text is never replaced. */
  async function reload(path: string): Promise<void> {
    let problem: string | undefined;
    const { text, realPath } = await desktop.readText(path).catch((error: unknown) => {
      problem = findingsOf(error).at(0)?.message;
      return { text: null, realPath: path };
    });
    const document = all.get(path);
    if (!document || document.held) return;
    const lastText = document.onDisk ?? document.lost?.text;
    document.lost =
      text === null && lastText !== undefined ? { text: lastText, problem } : undefined;
    if (document.onDisk === text && document.realPath === realPath) return;
    if (!isDirty(document)) Object.assign(document, { text: text ?? '', beforeEdit: undefined });
    Object.assign(document, { onDisk: text, realPath });
    keepDraft(document);
    shareEdit(path);
  }

  /** Writes without any question of its own: see `saveFile` for what the user meets. */
  async function write(document: TextDocument): Promise<SaveOutcome> {
    const { path, text, base } = document;
    const outcome = await desktop.saveText({ path, text, base });
    if (outcome !== 'saved') return outcome;
    for (const name of [document, ...twinsOf(path)]) {
      name.base = name.onDisk = text;
      name.lost = undefined;
      keepDraft(name);
    }
    return outcome;
  }

  function revert(path: string): void {
    setText(path, all.get(path)?.onDisk ?? '');
  }

  /** Takes the file as it is now for the one that the next save may replace. */
  function keepMine(document: TextDocument): void {
    for (const name of [document, ...twinsOf(document.path)]) {
      name.base = document.onDisk;
      keepDraft(name);
    }
  }

  return {
    all,
    dirty,
    unsaved,
    twinsOf,
    load,
    hold,
    setText,
    restore,
    reload,
    write,
    revert,
    keepMine,
  };
});
