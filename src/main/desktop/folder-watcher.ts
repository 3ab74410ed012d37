import { watch, type FSWatcher } from 'node:fs';
import { opendir, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';

/** On Linux, Node's recursive watch sets up a watch for every file, and blocks until it has. */
const WATCHES_TREES = process.platform !== 'linux';
const SETTLE_MS = 150;

/** Tells when anything below a folder changes, once for a burst of changes. */
export class FolderWatcher {
  #watchers: FSWatcher[] = [];
  #settling?: NodeJS.Timeout;
  #isClosed = false;

  constructor(
    readonly path: string,
    readonly changed: () => void,
  ) {
    void this.#renew();
  }

  close(): void {
    this.#isClosed = true;
    clearTimeout(this.#settling);
    for (const watcher of this.#watchers) watcher.close();
  }

  /** A change may have brought new subfolders. They are watched before anyone reads them. */
  readonly #report = (): void => {
    this.#settling ??= setTimeout(() => {
      this.#settling = undefined;
      void this.#renew().then(() => this.#isClosed || this.changed());
    }, SETTLE_MS);
  };

  async #renew(): Promise<void> {
    const old = [...this.#watchers];
    // The folder is gone again or out of watches. Polling still sees files come and go.
    await this.#add(this.path, new Set()).catch(console.error);
    const replaced = new Set(old);
    this.#watchers = this.#watchers.filter((watcher) => !replaced.has(watcher));
    for (const watcher of old) watcher.close();
  }

  async #add(path: string, visited: Set<string>): Promise<void> {
    const [real, stats] = await Promise.all([realpath(path), stat(path)]);
    if (this.#isClosed || visited.has(real)) return;
    visited.add(real);
    const watcher = watch(path, { recursive: WATCHES_TREES }, this.#report);
    this.#watchers.push(watcher.on('error', this.#report));
    if (WATCHES_TREES || !stats.isDirectory()) return;
    for await (const entry of await opendir(path)) {
      // A folder hears nothing of writes to what it only links to.
      if (entry.isDirectory() || entry.isSymbolicLink())
        await this.#add(join(path, entry.name), visited).catch(console.error);
    }
  }
}
