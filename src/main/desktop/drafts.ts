import { createHash } from 'node:crypto';
import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Draft } from '../../core/protocol/desktop';
import { StoredJson } from './stored-json';

/** Unsaved texts, one file each, written at every edit so that they outlive a crash. */
export class Drafts {
  readonly #files = new Map<string, StoredJson<Draft>>();

  constructor(
    readonly folder: string,
    readonly problemChanged: () => void,
  ) {}

  get unwritten(): StoredJson<Draft>[] {
    return [...this.#files.values()].filter(({ problem }) => problem !== undefined);
  }

  async all(): Promise<Draft[]> {
    await this.flush();
    const names = await readdir(this.folder).catch(() => []);
    const stored = names
      .filter((name) => name.endsWith('.json') && !this.#files.has(name))
      .map((name) => new StoredJson<Draft>(join(this.folder, name)).read());
    // What the disk refused is still here for a page that starts again.
    const held = [...this.#files.values()].map(({ newest }) => newest);
    return [...stored, ...held].flatMap((draft) => draft ?? []);
  }

  keep({ path, text, base }: Draft): Promise<void> {
    return this.#fileOf(path).write({ path, text, base });
  }

  drop(path: string): Promise<void> {
    return this.#fileOf(path).write(null);
  }

  async flush(): Promise<void> {
    await Promise.all([...this.#files.values()].map((file) => file.flush()));
  }

  #fileOf(path: string): StoredJson<Draft> {
    const name = `${createHash('sha256').update(path).digest('hex')}.json`;
    const file =
      this.#files.get(name) ?? new StoredJson<Draft>(join(this.folder, name), this.problemChanged);
    this.#files.set(name, file);
    return file;
  }
}
