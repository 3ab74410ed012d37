import { readFileSync, renameSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, dirname } from 'node:path';
import { makeFolder, replaceFile, writeProblem } from '../engine/atomic-write';

const FORMAT_VERSION = 1;
const RETRY_MS = 1000;

/**
 * One JSON file of the settings folder. Of many quick writes, only the newest waits its turn. One
 * that fails is held in memory, and tried again until it succeeds.
 */
export class StoredJson<Value extends object> {
  /** Null where the file is to go. */
  newest: Value | null = null;
  /** Why the file does not hold `newest`. */
  problem?: string;
  #queued?: Promise<void>;
  #idle: Promise<void> = Promise.resolve();
  #retry?: NodeJS.Timeout;

  constructor(
    readonly path: string,
    readonly problemChanged: () => void = () => undefined,
  ) {}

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
    try {
      renameSync(this.path, `${this.path}.unreadable`);
    } catch (error) {
      // In a folder that takes no rename, nothing can overwrite it either.
      console.error(error);
    }
    return undefined;
  }

  write(value: Value | null): Promise<void> {
    this.newest = value;
    this.#queued ??= this.#idle.then(() => this.#attempt());
    return (this.#idle = this.#queued);
  }

  async flush(): Promise<void> {
    await this.#idle;
    if (this.problem !== undefined) await this.write(this.newest);
  }

  async #attempt(): Promise<void> {
    this.#queued = undefined;
    clearTimeout(this.#retry);
    const problem = await this.#store(this.newest).then(() => undefined, writeProblem);
    if (problem !== undefined)
      this.#retry = setTimeout(() => void this.write(this.newest), RETRY_MS);
    if (problem === this.problem) return;
    this.problem = problem;
    this.problemChanged();
  }

  async #store(value: Value | null): Promise<void> {
    if (value === null) return rm(this.path, { force: true });
    await makeFolder(dirname(this.path));
    const text = JSON.stringify({ version: FORMAT_VERSION, ...value });
    await replaceFile(this.path, text, { unfinished: `${basename(this.path)}.new`, mode: 0o600 });
  }
}
