import { statSync } from 'node:fs';
import { sep } from 'node:path';
import { InputError } from '../../../core/errors';
import { readRange } from '../../../core/tensor/byte-source';
import type { EngineContext } from '../context';
import { Files } from '../files';
import { isInside } from '../is-inside';
import type { Dependencies } from './dependencies';
import type { MirrorApi } from './mirror';

const PART_BYTES = 4 << 20;
const MAX_UPLOAD_BYTES = 2 ** 31;
/** From this size, a file there with the same path, size and time is taken for the same file. */
const SHARED_FROM_BYTES = 16 << 20;

export const routeOf = (path: string): string => path.replaceAll(sep, '/').replace(/^\/*/, '/');

/** Keeps one connection's mirror equal to the files here. */
export class Uploads {
  readonly #sent = new Map<string, string>();

  constructor(
    readonly context: EngineContext,
    readonly mirror: MirrorApi,
    readonly host: string,
  ) {}

  async update({ paths, folders }: Dependencies, signal: AbortSignal): Promise<void> {
    // A dump that has left its folder must leave the copy too.
    const left = [...this.#sent.keys()]
      .filter((path) => !paths.has(path) && [...folders].some((folder) => isInside(folder, path)))
      .map((path) => [path, 'text'] as const);
    for (const [path, kind] of [...paths, ...left]) {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile()) await this.#send(path, stats.mtimeMs, signal);
      else await this.#markAbsent(path, kind);
    }
  }

  async #markAbsent(path: string, kind: 'text' | 'data'): Promise<void> {
    if ((this.#sent.get(path) ?? 'text') === kind) return;
    await (kind === 'data'
      ? this.mirror.mirrorLink(routeOf(path))
      : this.mirror.mirrorRemove(routeOf(path)));
    this.#sent.set(path, kind);
  }

  async #send(path: string, mtimeMs: number, signal: AbortSignal): Promise<void> {
    const source = await this.context.service(Files).source(path);
    const { size, stamp } = source;
    if (this.#sent.get(path) === stamp) return;
    const route = routeOf(path);
    if (size < SHARED_FROM_BYTES || !(await this.mirror.mirrorLink(route, { size, mtimeMs }))) {
      if (size > MAX_UPLOAD_BYTES) {
        throw new InputError({
          file: path,
          expected: `at most ${MAX_UPLOAD_BYTES} bytes to send to ${this.host}`,
          found: `${size}`,
          remedy: 'Put the file on that machine, and name its path there.',
        });
      }
      for (let done = 0; done === 0 || done < size; done += PART_BYTES) {
        signal.throwIfAborted();
        if (size > PART_BYTES)
          this.context.events.progress({ lane: 'upload', label: path, done, total: size });
        const part = await readRange(source, done, Math.min(PART_BYTES, size - done));
        await this.mirror.mirrorPart(route, part, done === 0, done + PART_BYTES >= size);
      }
      if (size > PART_BYTES)
        this.context.events.progress({ lane: 'upload', label: path, done: size, total: size });
    }
    this.#sent.set(path, stamp);
  }
}
