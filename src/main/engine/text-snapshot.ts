import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { UnavailableInput } from '../../core/errors';
import { onFile } from './file-source';
import { realPath } from './real-path';
import { statsOf } from './stats-of';

const MAX_TEXT_BYTES = 16 << 20;

/** Texts as they were when a request first read them, with its unsaved ones in place of the files. */
export class TextSnapshot {
  readonly #texts = new Map<string, string | undefined>();
  #unsavedByRealPath?: Map<string, string>;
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
    if (!this.#texts.has(path)) this.#texts.set(path, this.#unsavedAt(path) ?? this.#read(path));
    return this.#texts.get(path);
  };

  /** Changes with the text, and when a link leads elsewhere: what lies beside the file may differ. */
  version(path: string): string | undefined {
    const text = this.readText(path);
    return text === undefined ? undefined : `${realPath(path)}\0${text}`;
  }

  /** The unsaved texts that stand in for no path that was asked for. */
  get unread(): string[] {
    const read = new Set(this.paths.map(realPath));
    return Object.keys(this.unsaved).filter((path) => !read.has(realPath(path)));
  }

  /** A text stands in for its file by whatever link that is reached. */
  #unsavedAt(path: string): string | undefined {
    if (Object.hasOwn(this.unsaved, path)) return this.unsaved[path];
    this.#unsavedByRealPath ??= new Map(
      Object.entries(this.unsaved).map(([given, text]) => [realPath(given), text]),
    );
    return this.#unsavedByRealPath.size > 0
      ? this.#unsavedByRealPath.get(realPath(path))
      : undefined;
  }

  #read(file: string): string | undefined {
    return onFile(file, () => {
      const stats = statsOf(file);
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
