import { defineStore } from 'pinia';
import { computed, watch } from 'vue';
import { fileName } from '../../../core/errors';
import { contributed } from '../shell/feature';
import { notify } from '../shell/notices';
import { useDocumentStore } from './documents';
import { useRunStore } from './run';
import { useTabStore } from './tabs';

/** Which tabs have a part in the verdict. */
export const useCaseFileStore = defineStore('case-files', () => {
  const run = useRunStore();
  const tabs = useTabStore();
  const documents = useDocumentStore();

  const read = computed(() => {
    const { textFiles = [], missingFiles = [], dataFiles = [] } = run.outline ?? {};
    const others = contributed('reads').flatMap((list) => list());
    return new Set([run.casePath, ...textFiles, ...missingFiles, ...dataFiles, ...others]);
  });
  const outside = computed(() =>
    tabs.all.filter(({ id, kind }) => kind === 'text' && !read.value.has(id)).map(({ id }) => id),
  );
  /** A case that has never run to its end may read more than is known. */
  const unread = computed(() =>
    (run.lastWithRows?.result.verdict ?? 'error') === 'error' ? [] : outside.value,
  );

  // Markers, gutter marks and the probe know a file by the name that the case uses.
  watch(
    () =>
      outside.value.flatMap((path) => {
        const twin = documents.twinsOf(path).find((other) => read.value.has(other.path));
        return twin ? [[path, twin.path]] : [];
      }),
    (moves) => {
      for (const [from, to] of moves) {
        tabs.moveText(from, to);
        notify(`${fileName(from)} is the file that the case reads as ${to}`);
      }
    },
  );

  return { unread };
});
