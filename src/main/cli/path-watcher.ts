import { statSync } from 'node:fs';
import { watch } from 'chokidar';

const POLL_MS = 200;

function stampOf(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join() : '';
  } catch {
    return '';
  }
}

/**
 * Events tell of a save at once, but end for good when a folder above the file is replaced or a
 * link is pointed elsewhere. So each path is polled too.
 */
export class PathWatcher {
  readonly #events = watch([], { ignoreInitial: true });
  readonly #stamps = new Map<string, string>();

  constructor(readonly changed: () => void) {
    this.#events.on('all', (_, path) => {
      // A path that is not listed lies inside a watched folder.
      if (!this.#stamps.has(path) || this.#restamp(path)) changed();
    });
    // Polling stands in where the system has no watch to spare.
    this.#events.on('error', () => undefined);
    setInterval(() => {
      if ([...this.#stamps.keys()].filter((path) => this.#restamp(path)).length > 0) changed();
    }, POLL_MS);
  }

  /** How many of the paths exist. */
  get count(): number {
    return [...this.#stamps.values()].filter((stamp) => stamp !== '').length;
  }

  add(paths: readonly string[]): void {
    for (const path of paths) {
      if (this.#stamps.has(path)) continue;
      this.#restamp(path);
      if (this.#stamps.get(path) !== '') this.#events.add(path);
    }
  }

  /** Whether the path has changed since the last look. */
  #restamp(path: string): boolean {
    const before = this.#stamps.get(path);
    this.#stamps.set(path, stampOf(path));
    return this.#stamps.get(path) !== before;
  }
}
