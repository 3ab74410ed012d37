import { DTYPES, type Values } from '../dtypes';
import { readBigInts, readBytes, readValues } from '../tensor/read';
import { byteLength, memoryTensor, type Tensor } from '../tensor/tensor';
import { slice } from '../tensor/views';
import { lineLength } from './shapes';
import { runsOf, type Block } from './tiles';

const spareStaging: Uint8Array[] = [];

/** Reads blocks of one side within one tile. */
export class TileReader {
  private constructor(
    readonly tensor: Tensor,
    /** The part of the whole that `tensor` holds. */
    readonly extent: Block,
    readonly staging?: Uint8Array,
  ) {}

  /** A strided tensor is gathered a tile at a time, since a few lines take as many reads as many. */
  static async open(tensor: Tensor, tile: Block, whole: Block): Promise<TileReader> {
    if (!tensor.strides || DTYPES[tensor.dtype].kind === 'block')
      return new TileReader(tensor, whole);
    const { name, dtype, shape } = tensor;
    const length = byteLength({ dtype, shape: [tile.lines, tile.columns] });
    const spare = spareStaging.pop();
    const staging = spare && spare.length >= length ? spare : new Uint8Array(length);
    if (lineLength(shape) === whole.columns) {
      const last = shape.lastIndexOf(whole.columns);
      const strip = slice(
        tensor,
        shape.map((size, axis) => {
          const start = axis === last ? tile.column : 0;
          return { start, stop: axis === last ? start + tile.columns : size, step: 1 };
        }),
      );
      await readBytes(strip, tile.line * tile.columns, tile.lines * tile.columns, staging);
    } else {
      await new TileReader(tensor, whole).readBytes(tile, staging);
    }
    const bytes = staging.subarray(0, length);
    return new TileReader(
      memoryTensor(name, dtype, [tile.lines, tile.columns], bytes),
      tile,
      staging,
    );
  }

  close(): void {
    if (this.staging) spareStaging.push(this.staging);
  }

  /** For a type without blocks. */
  async readBytes(block: Block, target: Uint8Array): Promise<void> {
    const { source, byteOffset, strides, bigEndian, dtype } = this.tensor;
    const { blockBytes: width } = DTYPES[dtype];
    const runs = this.#runs(block);
    if (runs.length > 1 && source.readRuns && !strides && !bigEndian) {
      const [bytes, stride] = [block.columns * width, this.extent.columns * width];
      const offset = byteOffset + runs[0].start * width;
      return source.readRuns(target, offset, { count: runs.length, bytes, stride });
    }
    for (const { start, count, at } of runs) {
      await readBytes(this.tensor, start, count, target.subarray(at * width));
    }
  }

  async readValues(block: Block, target: Values): Promise<void> {
    for (const { start, count, at } of this.#runs(block)) {
      await readValues(this.tensor, start, count, target.subarray(at));
    }
  }

  /** Adds `sign` times what `values` lost of 64-bit integers, so that their errors are exact. */
  async addRoundedOff(
    block: Block,
    values: Float64Array,
    sign: number,
    into: Float64Array,
  ): Promise<void> {
    const { kind, blockBytes } = DTYPES[this.tensor.dtype];
    if (kind !== 'int' || blockBytes < 8) return;
    for (const { start, count, at } of this.#runs(block)) {
      const rounded = values.subarray(at, at + count);
      if (rounded.every(Number.isSafeInteger)) continue;
      const exact = await readBigInts(this.tensor, start, count);
      for (let i = 0; i < count; i++) into[at + i] += sign * Number(exact[i] - BigInt(rounded[i]));
    }
  }

  #runs(block: Block): ReturnType<typeof runsOf> {
    const { line, column } = this.extent;
    return runsOf(
      { ...block, line: block.line - line, column: block.column - column },
      this.extent,
    );
  }
}

/** Both sides of a pair within one tile, and its magnitude if it has one. */
export type Readers = [got: TileReader, ref: TileReader, magnitude?: TileReader];
