import {
  appendFileSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Service } from '../context';
import { onFile } from '../file-source';
import { VERSION } from '../installation';
import { isInside } from '../is-inside';

export interface FileStamp {
  size: number;
  mtimeMs: number;
}

/** A `route` is a file's path on the front's machine, with forward slashes. */
export interface MirrorApi {
  openMirror(): Promise<{ root: string; version: string }>;
  /** The file appears whole with its last part. */
  mirrorPart(route: string, part: Uint8Array, isFirst: boolean, isLast: boolean): Promise<void>;
  /** Stands for the file of that path on this machine. With a stamp, only if that file has it. */
  mirrorLink(route: string, stamp?: FileStamp): Promise<boolean>;
  mirrorRemove(route: string): Promise<void>;
}

/** A private folder with copies of the front's files, which lasts as long as the connection. */
export class Mirror implements Service {
  readonly #folder = realpathSync(mkdtempSync(join(tmpdir(), 'kernelscope-')));
  readonly #root = join(this.#folder, 'files');
  readonly #partial = join(this.#folder, 'partial');

  readonly api: MirrorApi = {
    openMirror: () => Promise.resolve({ root: this.#root, version: VERSION }),
    mirrorPart: (route, part, isFirst, isLast) =>
      this.#change(route, (path) => {
        (isFirst ? writeFileSync : appendFileSync)(this.#partial, part);
        if (isLast) renameSync(this.#partial, path);
      }),
    mirrorLink: (route, stamp) =>
      this.#change(route, (path) => {
        const found = statSync(route, { throwIfNoEntry: false });
        if (stamp && !(found?.size === stamp.size && found.mtimeMs === stamp.mtimeMs)) return false;
        rmSync(path, { force: true, recursive: true });
        symlinkSync(route, path);
        return true;
      }),
    mirrorRemove: (route) => this.#change(route, (path) => rmSync(path, { force: true })),
  };

  close(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #change<T>(route: string, change: (path: string) => T): Promise<T> {
    const path = join(this.#root, route);
    // A link that stood for a folder of this machine must never be written through.
    const unlinkAbove = (folder: string): void => {
      if (folder === this.#root) return;
      unlinkAbove(dirname(folder));
      if (lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() === false) rmSync(folder);
    };
    return Promise.resolve().then(() =>
      onFile(route, () => {
        if (!isInside(this.#root, dirname(path))) throw new RangeError(`${route} is no route.`);
        unlinkAbove(dirname(path));
        mkdirSync(dirname(path), { recursive: true });
        return change(path);
      }),
    );
  }
}
