import { pipeline } from 'node:stream';
import { crc32, createInflateRaw } from 'node:zlib';
import { LRUCache } from 'lru-cache';
import { InputError, KernelscopeError } from '../../core/errors';
import { readRange, type ByteSource } from '../../core/tensor/byte-source';

const CHUNK_BYTES = 512 * 1024;
/** Inputs double from here, so that reading a header or a sample inflates little more than that. */
const FIRST_INPUT_BYTES = 4096;
/** A read may start this far behind the last without a restart. */
const LOOK_BACK_BYTES = 4 * 2 ** 20;
/** A member that has been inflated this many times over is being read at random, and is kept. */
const PASSES_BEFORE_KEEPING = 3;
const MAX_KEPT_BYTES = 2 ** 30;

export interface DeflatedMember {
  name: string;
  archive: ByteSource;
  offset: number;
  compressedSize: number;
  size: number;
  crc: number;
}

/** One pass through a member. Its last bytes are given out only once size and checksum agree. */
class Pass {
  end = 0;
  start = 0;
  readonly #recent: Uint8Array[] = [];
  readonly #chunks: AsyncIterator<Buffer, undefined>;
  #crc = 0;

  constructor(readonly member: DeflatedMember) {
    const chunkSize = Math.min(CHUNK_BYTES, member.size + 64);
    const inflate = createInflateRaw({ chunkSize });
    this.#chunks = pipeline(this.#input(), inflate, () => undefined)[Symbol.asyncIterator]();
  }

  async *#input(): AsyncGenerator<Uint8Array> {
    const { archive, offset, compressedSize } = this.member;
    for (let done = 0; done < compressedSize;) {
      const length = Math.min(FIRST_INPUT_BYTES + done, CHUNK_BYTES, compressedSize - done);
      yield await readRange(archive, offset + done, length);
      done += length;
    }
  }

  #damaged(cause: string): InputError {
    return new InputError({ file: this.member.name, problem: `its compressed data ${cause}` });
  }

  async #nextChunk(): Promise<Buffer | undefined> {
    try {
      return (await this.#chunks.next()).value;
    } catch (error) {
      if (error instanceof KernelscopeError) throw error;
      throw this.#damaged(`is damaged (${(error as Error).message})`);
    }
  }

  async #advance(): Promise<void> {
    const { size, crc } = this.member;
    const chunk = await this.#nextChunk();
    if (!chunk) throw this.#damaged(`ends after ${this.end} of ${size} bytes`);
    this.#crc = crc32(chunk, this.#crc);
    this.end += chunk.length;
    if (this.end > size || (this.end === size && (await this.#nextChunk()))) {
      throw this.#damaged(`holds more than the ${size} bytes that it declares, like a zip bomb`);
    }
    if (this.end === size && this.#crc !== crc) throw this.#damaged('fails its checksum');
    this.#recent.push(chunk);
    while (this.end - chunk.length - this.start > LOOK_BACK_BYTES) {
      this.start += this.#recent.shift()?.length ?? 0;
    }
  }

  async readInto(target: Uint8Array, offset: number): Promise<void> {
    for (let done = 0; done < target.length;) {
      while (this.end <= offset + done) await this.#advance();
      let at = this.start;
      for (const chunk of this.#recent) {
        const skipped = offset + done - at;
        at += chunk.length;
        if (skipped >= chunk.length || done === target.length) continue;
        const part = chunk.subarray(skipped, skipped + target.length - done);
        target.set(part, done);
        done += part.length;
      }
    }
  }
}

// Shared by all members, so that memory does not grow with their number. A pass owns no descriptor,
// so one that is dropped is simply collected.
const passes = new LRUCache<DeflatedMember, Pass>({ max: 8 });
const kept = new LRUCache<DeflatedMember, Uint8Array>({
  maxSize: MAX_KEPT_BYTES,
  sizeCalculation: (bytes) => bytes.length,
});

/** Memory stays flat while a member is read front to back. */
export function inflatedSource(member: DeflatedMember): ByteSource {
  let inflatedBytes = 0;
  let queue: Promise<unknown> = Promise.resolve();

  async function read(target: Uint8Array, offset: number): Promise<void> {
    if (!(offset >= 0 && offset + target.length <= member.size)) {
      throw new RangeError(`${member.name}: read past the end`);
    }
    const whole = kept.get(member);
    if (whole) {
      target.set(whole.subarray(offset, offset + target.length));
      return;
    }
    // A pass that fails is not put back.
    const last = passes.get(member);
    passes.delete(member);
    const pass = last && offset >= last.start ? last : new Pass(member);
    const isAtRandom = pass !== last && inflatedBytes > PASSES_BEFORE_KEEPING * member.size;
    if (isAtRandom && member.size <= MAX_KEPT_BYTES / 2) {
      const bytes = new Uint8Array(member.size);
      await pass.readInto(bytes, 0);
      kept.set(member, bytes);
      inflatedBytes = 0;
      return read(target, offset);
    }
    const before = pass.end;
    await pass.readInto(target, offset);
    inflatedBytes += pass.end - before;
    passes.set(member, pass);
  }

  return {
    name: member.name,
    size: member.size,
    readInto(target, offset) {
      const result = queue.then(() => read(target, offset));
      queue = result.catch(() => undefined);
      return result;
    },
  };
}
