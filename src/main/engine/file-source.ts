import {
  closeSync,
  fstatSync,
  openSync,
  readSync,
  realpathSync,
  statSync,
  type BigIntStats,
} from 'node:fs';
import { setImmediate, setTimeout as delay } from 'node:timers/promises';
import { getSystemErrorMap } from 'node:util';
import { InputError, UnavailableInput } from '../../core/errors';
import type { ByteSource, Runs } from '../../core/tensor/byte-source';

export interface FileSource extends ByteSource {
  /** Changes whenever the contents may have. */
  readonly stamp: string;
  readonly realPath: string;
}

const MAX_OPEN_FILES = 32;
/** An open file cannot be replaced on Windows, so none stays open for long. */
const IDLE_MS = 1000;
const MAX_READ_BYTES = 2 ** 30;
/** File times advance in ticks of up to this length, and a second write within one leaves no trace. */
const CLOCK_TICK_MS = 16;
const MAX_BUSY_MS = 10;

const stampOf = ({ size, mtimeNs, ctimeNs, ino }: BigIntStats): string =>
  `${size}:${mtimeNs}:${ctimeNs}:${ino}`;

/** Turns a refusal of the operating system into an error that names the file. */
export function onFile<T>(file: string, action: () => T): T {
  try {
    return action();
  } catch (error) {
    const known = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0);
    throw known ? new UnavailableInput({ file, problem: known[1] }) : error;
  }
}

/** Opens files for reading, with a bounded number of descriptors however many sources there are. */
export class FileSources {
  readonly #descriptors = new Map<string, number>();
  readonly #idleTimer = setTimeout(() => this.close(), IDLE_MS).unref();
  #yieldAt = 0;

  async open(path: string): Promise<FileSource> {
    const stats = onFile(path, () => statSync(path, { bigint: true }));
    if (!stats.isFile()) {
      const found = stats.isDirectory() ? 'a folder' : 'a pipe or device';
      throw new InputError({ file: path, expected: 'a file', found });
    }
    const ageMs = Date.now() - Number(stats.ctimeMs);
    if (Math.abs(ageMs) < CLOCK_TICK_MS) await delay(CLOCK_TICK_MS - ageMs);
    const realPath = onFile(path, () => realpathSync.native(path));
    const source: FileSource = {
      name: path,
      size: Number(stats.size),
      stamp: stampOf(stats),
      realPath,
      region: { path: realPath, offset: 0 },
      readInto: (target, offset) =>
        this.#read(source, target, offset, { count: 1, bytes: target.length, stride: 0 }),
      readRuns: (target, offset, runs) => this.#read(source, target, offset, runs),
    };
    return source;
  }

  close(): void {
    for (const descriptor of this.#descriptors.values()) closeSync(descriptor);
    this.#descriptors.clear();
  }

  /** Blocking reads are several times quicker. The pauses let a Stop or another request through. */
  async #read(source: FileSource, target: Uint8Array, offset: number, runs: Runs): Promise<void> {
    if (performance.now() > this.#yieldAt) {
      await setImmediate();
      this.#yieldAt = performance.now() + MAX_BUSY_MS;
    }
    if (!(offset >= 0 && offset + (runs.count - 1) * runs.stride + runs.bytes <= source.size)) {
      throw new RangeError(`${source.name}: read past the end`);
    }
    const isIntact = onFile(source.name, () => {
      const descriptor = this.#descriptor(source);
      for (let run = 0; run < runs.count; run++) {
        for (let done = 0; done < runs.bytes;) {
          const length = Math.min(runs.bytes - done, MAX_READ_BYTES);
          const position = offset + run * runs.stride + done;
          const read = readSync(descriptor, target, run * runs.bytes + done, length, position);
          if (read === 0) return false;
          done += read;
        }
      }
      return stampOf(fstatSync(descriptor, { bigint: true })) === source.stamp;
    });
    if (isIntact) return;
    throw new InputError({
      file: source.name,
      problem: 'the file has changed since it was opened',
      remedy: 'Wait until it is written, then try again.',
    });
  }

  #descriptor({ realPath, stamp }: FileSource): number {
    const key = `${stamp}:${realPath}`;
    let descriptor = this.#descriptors.get(key);
    if (descriptor === undefined) {
      if (this.#descriptors.size === MAX_OPEN_FILES) this.close();
      descriptor = openSync(realPath, 'r');
      this.#descriptors.set(key, descriptor);
      this.#idleTimer.refresh();
    }
    return descriptor;
  }
}
