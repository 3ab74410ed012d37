import { computed, shallowReactive, watch } from 'vue';
import { desktop, onDesktop } from '../bridge';

interface Interest {
  paths: () => string[];
  /** When these files were last read. */
  sinceMs: () => number;
}

const interests = shallowReactive<Interest[]>([]);
const watched = computed(() => [...new Set(interests.flatMap(({ paths }) => paths()))]);

watch(watched, (paths, before) => {
  const known = new Set(before);
  const widened = interests.filter((interest) => interest.paths().some((path) => !known.has(path)));
  if (widened.length === 0 && paths.length === before.length) return;
  void desktop.watch(paths, Math.min(Date.now(), ...widened.map(({ sinceMs }) => sinceMs())));
});

/** Calls back when one of these files is written, made or removed. For a feature's set-up. */
export function watchFiles(interest: Interest, changed: (path: string) => unknown): void {
  interests.push(interest);
  onDesktop('fileChanged', (path) => {
    if (interest.paths().includes(path)) changed(path);
  });
}
