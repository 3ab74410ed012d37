import { readFileSync, renameSync } from 'node:fs';
import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';

const FORMAT_VERSION = 1;

/** One JSON file of the settings folder. Of many quick writes, only the newest waits its turn. */
export class StoredJson<Value extends object> {
  #newest: Value | null = null;
  #queued?: Promise<void>;
  #idle: Promise<unknown> = Promise.resolve();

  constructor(readonly path: string) {}

  /** A file that is damaged, or of another version, is set aside rather than overwritten. */
  read(): Value | undefined {
    try {
      const { version, ...value } = JSON.parse(readFileSync(this.path, 'utf8')) as {
        version?: number;
      };
      if (version === FORMAT_VERSION) return value as Value;
    } catch (error) {
      if (!(error instanceof SyntaxError || error instanceof TypeError)) return undefined;
    }
    renameSync(this.path, `${this.path}.unreadable`);
    return undefined;
  }

  /** Null removes the file. */
  write(value: Value | null): Promise<void> {
    this.#newest = value;
    this.#queued ??= this.#idle.then(() => this.#writeNewest());
    this.#idle = this.#queued.catch(() => undefined);
    return this.#queued;
  }

  async flush(): Promise<void> {
    await this.#idle;
  }

  async #writeNewest(): Promise<void> {
    this.#queued = undefined;
    if (this.#newest === null) return rm(this.path, { force: true });
    const text = JSON.stringify({ version: FORMAT_VERSION, ...this.#newest });
    await mkdir(dirname(this.path), { recursive: true });
    await writeFileAtomic(this.path, text, { mode: 0o600 });
  }
}
