import { routeOf } from './uploads';

/** Turns the paths of a mirror, in whatever comes back, into those of this machine. */
export class LocalNames {
  readonly #paths = new Map<string, string>();

  constructor(readonly root: string) {}

  /** Gives the path of the copy of each of these files and folders. */
  add(paths: string[]): Map<string, string> {
    const copies = new Map(paths.map((path) => [path, this.root + routeOf(path)]));
    for (const [path, copy] of copies) this.#paths.set(copy, path);
    return copies;
  }

  /** Any text but a known path may be a message or a file's contents, so it loses only the root. */
  readonly local = (text: string): string =>
    this.#paths.get(text) ??
    text
      .split(this.root)
      .map((part, at) => (at === 0 ? part : part.replace(/^\/(?=[a-z]:\/)/i, '')))
      .join('');
}
