import { readFileSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { UnavailableInput } from '../../core/errors';
import { onFile } from './file-source';

const MAX_TEXT_BYTES = 16 << 20;

/** Texts as they were when a request first read them, with its unsaved ones in place of the files. */
export class TextSnapshot {
  readonly #texts = new Map<string, string | undefined>();
  readonly resolve = resolve;

  constructor(readonly unsaved: Record<string, string> = {}) {}

  /** Every path that was asked for and found. */
  get paths(): string[] {
    return [...this.#texts].flatMap(([path, text]) => (text === undefined ? [] : [path]));
  }

  /** Every path that was asked for and not found. */
  get missing(): string[] {
    return [...this.#texts].flatMap(([path, text]) => (text === undefined ? [path] : []));
  }

  readonly readText = (path: string): string | undefined => {
    if (!this.#texts.has(path))
      this.#texts.set(
        path,
        Object.hasOwn(this.unsaved, path) ? this.unsaved[path] : this.#read(path),
      );
    return this.#texts.get(path);
  };

  #read(file: string): string | undefined {
    return onFile(file, () => {
      const stats = statSync(file, { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      if (stats.size > MAX_TEXT_BYTES)
        throw new UnavailableInput({
          file,
          expected: `a text of at most ${MAX_TEXT_BYTES} bytes`,
          found: `${stats.size} bytes`,
        });
      const text = new TextDecoder().decode(readFileSync(file));
      if (!text.includes('\0')) return text;
      throw new UnavailableInput({
        file,
        problem: 'it holds zero bytes, as UTF-16 and binary files do',
        remedy: 'Save it as UTF-8.',
      });
    });
  }
}
