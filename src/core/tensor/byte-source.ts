/** Bytes that are read on demand: a file, a member of an archive, or memory. */
export interface ByteSource {
  /** The path or label that errors name. */
  readonly name: string;
  readonly size: number;
  /** Fills all of `target` from `offset`, or throws. */
  readInto(target: Uint8Array, offset: number): Promise<void>;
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
