import { dataView } from '../dtypes/typed-view';
import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { checkFits, checkLimit, FORMAT_LIMITS, readHeader } from './checks';

const FIRST_READ_BYTES = 64 * 1024;
const MAX_NESTING = 8;
/** The size of each type of metadata value, by its id. Strings and arrays have none. */
const VALUE_BYTES = [1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8];
const [STRING, ARRAY] = [8, 9];
const INTEGER_TYPES = new Set([0, 1, 2, 3, 4, 5, 10, 11]);
const KEPT_KEYS = /^(general\.alignment|split\.(no|count|tensors\.count))$/;

export interface GgufHeader {
  /** The few keys that say how to read the file. A value that is no integer is NaN. */
  settings: Map<string, number>;
  tensors: { name: string; sizes: number[]; type: number; offset: number }[];
  end: number;
}

/** Nothing gives the header's length, so it is parsed from a prefix that grows when it runs out. */
class PrefixEnd extends Error {
  constructor(readonly needed: number) {
    super();
  }
}

class Cursor {
  at = 0;
  readonly #view: DataView;
  readonly #decoder = new TextDecoder();

  constructor(
    readonly source: ByteSource,
    readonly bytes: Uint8Array,
  ) {
    this.#view = dataView(bytes);
  }

  skip(length: number): number {
    const start = this.at;
    this.at += length;
    if (this.at <= this.bytes.length) return start;
    checkFits(this.source, 'header', start, length);
    throw new PrefixEnd(this.at);
  }

  u32(): number {
    return this.#view.getUint32(this.skip(4), true);
  }

  u64(): number {
    return this.u32() + this.u32() * 2 ** 32;
  }

  unsigned(width: number): number {
    const bytes = this.bytes.subarray(this.skip(width), this.at);
    return bytes.reduceRight((value, byte) => value * 256 + byte, 0);
  }

  name(): string {
    const length = this.u64();
    checkFits(this.source, 'header', this.at, length);
    checkLimit(this.source, 'bytes in a name', length, FORMAT_LIMITS.nameLength);
    return this.#decoder.decode(this.bytes.subarray(this.skip(length), this.at));
  }

  skipValues(type: number, count: number, depth: number): void {
    if (type >= VALUE_BYTES.length) {
      const problem = `${type} is not a type of metadata`;
      throw new InputError({ file: this.source.name, place: `offset ${this.at}`, problem });
    }
    checkLimit(this.source, 'levels of nested metadata', depth, MAX_NESTING);
    if (type !== STRING && type !== ARRAY) return void this.skip(count * VALUE_BYTES[type]);
    checkFits(this.source, 'header', this.at, count * 8);
    for (let i = 0; i < count; i++) {
      if (type === STRING) this.skip(this.u64());
      else this.skipValues(this.u32(), this.u64(), depth + 1);
    }
  }
}

function parse(cursor: Cursor): GgufHeader {
  const { source } = cursor;
  cursor.skip(4);
  const version = cursor.u32();
  if (version !== 2 && version !== 3) {
    const found =
      version > 0 && version % 2 ** 24 === 0 ? 'a big-endian file' : `version ${version}`;
    throw new InputError({ file: source.name, expected: 'little-endian GGUF 2 or 3', found });
  }
  const [tensorCount, keyCount] = [cursor.u64(), cursor.u64()];
  checkLimit(source, 'tensors', tensorCount, FORMAT_LIMITS.tensors);
  checkLimit(source, 'metadata keys', keyCount, FORMAT_LIMITS.tensors);
  const settings = new Map<string, number>();
  for (let i = 0; i < keyCount; i++) {
    const [key, type] = [cursor.name(), cursor.u32()];
    let value = NaN;
    if (INTEGER_TYPES.has(type)) value = cursor.unsigned(VALUE_BYTES[type]);
    else cursor.skipValues(type, 1, 0);
    if (KEPT_KEYS.test(key)) settings.set(key, value);
  }
  const tensors = Array.from({ length: tensorCount }, () => {
    const [name, rank] = [cursor.name(), cursor.u32()];
    checkLimit(source, `axes in tensor "${name}"`, rank, FORMAT_LIMITS.axes);
    const sizes = Array.from({ length: rank }, () => cursor.u64());
    return { name, sizes, type: cursor.u32(), offset: cursor.u64() };
  });
  return { settings, tensors, end: cursor.at };
}

export async function readGgufHeader(source: ByteSource): Promise<GgufHeader> {
  for (let length = Math.min(source.size, FIRST_READ_BYTES); ;) {
    try {
      return parse(new Cursor(source, await readHeader(source, 0, length)));
    } catch (error) {
      if (!(error instanceof PrefixEnd)) throw error;
      length = Math.max(error.needed, Math.min(4 * length, source.size, FORMAT_LIMITS.headerBytes));
    }
  }
}
