import { shallowReactive, watch } from 'vue';
import { desktop, onDesktop } from '../bridge';

interface Interest {
  paths: () => string[];
  /** When a file was last read. A write since then counts as a change. */
  sinceMs: (path: string) => number;
}

const interests = shallowReactive<Interest[]>([]);

watch(
  () => JSON.stringify(interests.map(({ paths }) => paths())),
  () => {
    const times = interests.flatMap(({ paths, sinceMs }) =>
      paths().map((path) => [path, sinceMs(path)] as const),
    );
    void desktop.watch(Object.fromEntries(times));
  },
);

/** Calls back when one of these files is written, made or removed. For a feature's set-up. */
export function watchFiles(interest: Interest, changed: (path: string) => unknown): void {
  interests.push(interest);
  onDesktop('fileChanged', (path) => {
    if (interest.paths().includes(path)) changed(path);
  });
}
