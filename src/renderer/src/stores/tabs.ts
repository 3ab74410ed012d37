import { defineStore } from 'pinia';
import { computed, shallowRef, watch } from 'vue';
import { fileName } from '../../../core/errors';
import { contributed } from '../shell/feature';
import { kept } from '../shell/session';
import { useDocumentStore } from './documents';

export interface Tab {
  id: string;
  /** `text`, or the kind of a contributed view. */
  kind: string;
  title: string;
  tooltip?: string;
  /** JSON data, because tabs are restored at the next start. */
  props?: Record<string, unknown>;
  /** Opened in passing: the next such tab takes its place, unless it was edited. */
  preview?: boolean;
}

export interface Place {
  file: string;
  line?: number;
  column?: number;
}

/** The centre's tabs. A text tab's id is its file's path. */
export const useTabStore = defineStore('tabs', () => {
  const documents = useDocumentStore();
  const all = kept<Tab[]>('tabs', []);
  const activeId = kept<string | null>('tabs.active', null);
  /** Where the editor should go next. It clears this on arrival. */
  const destination = shallowRef<Place & { focus: boolean }>();

  const active = computed(() => all.value.find(({ id }) => id === activeId.value));
  const view = computed(() => contributed('views').find(({ kind }) => kind === active.value?.kind));
  const isApart = computed(() => view.value?.isApart?.(activeId.value ?? '') ?? false);
  const document = computed(() => documents.all.get(activeId.value ?? ''));

  /** Brings the tab with this id to the front, with these props, opening it if need be. */
  function open(tab: Tab): void {
    const existing = all.value.find(({ id }) => id === tab.id);
    const replaced = tab.preview ? all.value.findIndex(({ preview }) => preview) : -1;
    if (existing) Object.assign(existing, tab, { preview: existing.preview && tab.preview });
    else if (replaced >= 0) all.value[replaced] = tab;
    else all.value.push(tab);
    activeId.value = tab.id;
  }

  /** A text that is opened `inPassing` gets a preview tab, and leaves the focus where it is. */
  async function openText(place: Place, { inPassing = false } = {}): Promise<void> {
    const { file } = place;
    await documents.load(file);
    const preview = inPassing && !(file in documents.unsaved);
    open({ id: file, kind: 'text', title: fileName(file), tooltip: file, preview });
    destination.value = { ...place, focus: !inPassing };
  }

  /** Asks nothing: see `closeTab` for what the user meets. */
  function remove(id: string): void {
    const index = all.value.findIndex((tab) => tab.id === id);
    if (index < 0) return;
    all.value.splice(index, 1);
    if (activeId.value === id) activeId.value = all.value.at(Math.max(index - 1, 0))?.id ?? null;
  }

  /** Lets a text's tab show it under another path, or give way to the tab that already does. */
  function moveText(from: string, file: string): void {
    const [moved, existing] = [from, file].map((path) => all.value.find(({ id }) => id === path));
    if (!moved) return;
    if (activeId.value === from) activeId.value = file;
    if (destination.value?.file === from) destination.value = { ...destination.value, file };
    if (existing) {
      existing.preview &&= moved.preview;
      remove(from);
    } else Object.assign(moved, { id: file, title: fileName(file), tooltip: file });
  }

  function cycle(offset: number): void {
    const index = all.value.findIndex(({ id }) => id === activeId.value);
    activeId.value = all.value.at((index + offset) % all.value.length)?.id ?? null;
  }

  // Unsaved text always has a tab of its own, so that it can never run unseen.
  watch(
    () => documents.dirty.map(({ path }) => path),
    (paths) => {
      for (const path of paths) {
        const names = [path, ...documents.twinsOf(path).map((twin) => twin.path)];
        const tab = all.value.find(({ id }) => names.includes(id));
        if (tab) tab.preview = false;
        else all.value.push({ id: path, kind: 'text', title: fileName(path), tooltip: path });
      }
    },
  );

  return {
    all,
    activeId,
    active,
    view,
    isApart,
    document,
    destination,
    open,
    openText,
    remove,
    moveText,
    cycle,
  };
});
