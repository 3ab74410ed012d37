import { unwatchFile, watchFile, type Stats } from 'node:fs';
import { stat } from 'node:fs/promises';

const POLL_MS = 150;

/**
 * Polls by path. Change events miss what matters here: a dump that does not exist yet, a folder
 * that a capture script replaces whole, and files on network mounts.
 */
export class FileWatcher {
  readonly #watched = new Set<string>();

  constructor(readonly changed: (path: string) => void) {}

  async watch(paths: string[], sinceMs: number): Promise<void> {
    const wanted = new Set(paths);
    for (const path of this.#watched) if (!wanted.has(path)) this.#remove(path);
    const added = [...wanted].filter((path) => !this.#watched.has(path));
    await Promise.all(added.map((path) => this.#add(path, sinceMs)));
  }

  close(): Promise<void> {
    return this.watch([], 0);
  }

  async #add(path: string, sinceMs: number): Promise<void> {
    this.#watched.add(path);
    watchFile(path, { interval: POLL_MS }, (now: Stats, before: Stats) => {
      if (now.ctimeMs !== before.ctimeMs || now.ino !== before.ino || now.size !== before.size)
        this.changed(path);
    });
    const stats = await stat(path).catch(() => undefined);
    if (stats && stats.ctimeMs > sinceMs) this.changed(path);
  }

  #remove(path: string): void {
    this.#watched.delete(path);
    unwatchFile(path);
  }
}
