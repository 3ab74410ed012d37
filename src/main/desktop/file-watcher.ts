import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';
import { FolderWatcher } from './folder-watcher';

const POLL_MS = 150;

/** A copy may keep its source's mtime, but never its ctime. The page counts whole milliseconds. */
const timeOf = (stats: Stats): number => Math.floor(stats.ctimeMs);

export const changedAtMs = (path: string): Promise<number> => stat(path).then(timeOf, () => 0);

/**
 * Polls by path. Change events miss what matters here: a dump that does not exist yet, a folder
 * that a capture script replaces whole, and files on network mounts. They serve only to see into
 * a watched folder.
 */
export class FileWatcher {
  readonly #watched = new Map<string, { entries?: FolderWatcher }>();

  constructor(readonly changed: (path: string) => void) {}

  async watch(readAtMs: Record<string, number>): Promise<void> {
    const wanted = new Set(Object.keys(readAtMs));
    for (const path of this.#watched.keys()) if (!wanted.has(path)) this.#remove(path);
    const added = [...wanted].filter((path) => !this.#watched.has(path));
    await Promise.all(added.map((path) => this.#add(path, readAtMs[path])));
  }

  close(): Promise<void> {
    return this.watch({});
  }

  async #add(path: string, readAtMs: number): Promise<void> {
    this.#watched.set(path, {});
    watchFile(path, { interval: POLL_MS }, (now: Stats, before: Stats) => {
      if (now.ino !== before.ino) this.#watchEntries(path, now);
      if (now.ctimeMs !== before.ctimeMs || now.ino !== before.ino || now.size !== before.size)
        this.changed(path);
    });
    const stats = await stat(path).catch(() => undefined);
    if (!stats) return;
    this.#watchEntries(path, stats);
    if (timeOf(stats) > readAtMs) this.changed(path);
  }

  #watchEntries(path: string, stats: Stats): void {
    const state = this.#watched.get(path);
    state?.entries?.close();
    if (state && stats.isDirectory())
      state.entries = new FolderWatcher(path, () => this.changed(path));
  }

  #remove(path: string): void {
    this.#watched.get(path)?.entries?.close();
    this.#watched.delete(path);
    unwatchFile(path);
  }
}
