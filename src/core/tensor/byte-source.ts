/** `count` stretches of `bytes` bytes each, `stride` bytes apart. */
export interface Runs {
  count: number;
  bytes: number;
  stride: number;
}

/** Bytes that are read on demand: a file, a member of an archive, or memory. */
export interface ByteSource {
  /** The path or label that errors name. */
  readonly name: string;
  readonly size: number;
  /** Fills all of `target` from `offset`, or throws. */
  readInto(target: Uint8Array, offset: number): Promise<void>;
  /** Packs many stretches into `target`, where that is quicker than a call for each. */
  readonly readRuns?: (target: Uint8Array, offset: number, runs: Runs) => Promise<void>;
  /** Set where the bytes lie in memory, so that readers can skip the copy. */
  readonly bytes?: Uint8Array;
  /** Set where the bytes lie unchanged in a file, so that another thread can read them too. */
  readonly region?: { path: string; offset: number };
}

export function memorySource(name: string, bytes: Uint8Array): ByteSource {
  return {
    name,
    size: bytes.length,
    bytes,
    readInto(target, offset) {
      if (offset < 0 || offset + target.length > bytes.length) {
        return Promise.reject(new RangeError(`${name}: read past the end`));
      }
      target.set(bytes.subarray(offset, offset + target.length));
      return Promise.resolve();
    },
  };
}

/** The result may share memory with the source, so it must not be changed. */
export async function readRange(
  source: ByteSource,
  offset: number,
  length: number,
): Promise<Uint8Array> {
  if (!(offset >= 0 && length >= 0 && offset + length <= source.size)) {
    throw new RangeError(`${source.name}: read past the end`);
  }
  if (source.bytes) return source.bytes.subarray(offset, offset + length);
  const bytes = new Uint8Array(length);
  await source.readInto(bytes, offset);
  return bytes;
}

/** A stretch of another source. */
export function partOf(whole: ByteSource, name: string, start: number, size: number): ByteSource {
  const { region, readRuns } = whole;
  return {
    name,
    size,
    region: region && { ...region, offset: region.offset + start },
    readInto: (target, offset) =>
      offset >= 0 && offset + target.length <= size
        ? whole.readInto(target, start + offset)
        : Promise.reject(new RangeError(`${name}: read past the end`)),
    readRuns: readRuns && ((target, offset, runs) => readRuns(target, start + offset, runs)),
  };
}
