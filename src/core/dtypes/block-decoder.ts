import { assemblyInstance } from '../assembly-instance';
import { codeBits, codeByte, type BlockFormat, type GroupField } from './block-format';
import binary from './blocks.as.ts?wasm';
import { FLOATS } from './floats';
import type { BlockTraits } from './traits';

/** Few enough that every step finds the last one's results in the nearest cache. */
const BATCH_ELEMENTS = 4096;

let memoryBytes = 1024;
/** The gap lets a vector overrun an area. */
const area = (bytes: number): number => (memoryBytes += bytes + 64) - bytes;
const groupAreas = () => ({
  pieces: area(128),
  levels: area(1024),
  values: area(BATCH_ELEMENTS / 4),
});
const AREAS = {
  blocks: area(2 * BATCH_ELEMENTS),
  codes: area(BATCH_ELEMENTS),
  levels: area(64),
  scale: groupAreas(),
  offset: groupAreas(),
  values: area(4 * BATCH_ELEMENTS),
  halves: area(4 * 2 ** 16),
};

type Step = 'unpackRuns' | 'unpackNeighbours' | 'unpackTernary' | 'readGroups' | 'applyGroups';
type Exports = Record<Step, (...parameters: number[]) => void> & {
  memory: { buffer: ArrayBuffer };
};

type GroupAreas = typeof AREAS.scale;

/** The steps of blocks.as.ts, with the tables of one format in their memory. */
class Decoder {
  readonly #wasm = assemblyInstance(binary, memoryBytes) as Exports;
  readonly bytes: Uint8Array;
  readonly floats: Float32Array;
  readonly groupElements: number;
  readonly #groups: number;
  readonly #isNarrow: boolean;

  constructor(readonly format: BlockFormat) {
    const { elements, groupElements = elements, level, levelsPerUnit = 1, scale, offset } = format;
    const { memory } = this.#wasm;
    this.bytes = new Uint8Array(memory.buffer);
    this.floats = new Float32Array(memory.buffer);
    this.groupElements = groupElements;
    this.#groups = elements / groupElements;
    this.#isNarrow = codeBits(format) <= 4;
    this.floats.set(FLOATS.f16.values(), AREAS.halves / 4);
    for (let code = 0; code < 16; code++)
      this.bytes[AREAS.levels + code] = level(code) * levelsPerUnit;
    this.#describe(scale, AREAS.scale, 1 / levelsPerUnit);
    if (offset) this.#describe(offset, AREAS.offset, 1);
  }

  /** Decodes up to a batch of whole blocks into `AREAS.values`. */
  run(blocks: Uint8Array): void {
    const { bytes, scale, offset } = this.format;
    const count = blocks.length / bytes;
    this.bytes.set(blocks, AREAS.blocks);
    this.#unpack(count);
    this.#readGroups(scale, AREAS.scale, count);
    if (offset) this.#readGroups(offset, AREAS.offset, count);
    this.#wasm.applyGroups(
      AREAS.codes,
      AREAS.values,
      count * this.#groups,
      this.groupElements,
      AREAS.scale.values,
      offset ? AREAS.offset.values : 0,
      AREAS.levels,
      Number(this.#isNarrow),
    );
  }

  #describe({ code, level = (own) => own }: GroupField, areas: GroupAreas, factor: number): void {
    for (let own = 0; own < 256; own++)
      this.floats[areas.levels / 4 + own] = (code ? level(own) : 1) * factor;
    for (let group = 0; code && group < this.#groups; group++) {
      let place = 0;
      for (const [piece, [byte, shift, bits]] of code(group).entries()) {
        this.bytes.set([byte, shift, 2 ** bits - 1, place], areas.pieces + 8 * group + 4 * piece);
        place += bits;
      }
    }
  }

  #unpack(count: number): void {
    const { bytes, elements, codes } = this.format;
    if ('planes' in codes) {
      let lowBits = 0;
      for (const { start, bits, run } of codes.planes) {
        const step = run === 1 ? this.#wasm.unpackNeighbours : this.#wasm.unpackRuns;
        step(AREAS.blocks + start, bytes, count, AREAS.codes, elements, bits, lowBits, run);
        lowBits += bits;
      }
      return;
    }
    let to = AREAS.codes;
    for (const { start, digits, run } of codes.ternary) {
      this.#wasm.unpackTernary(AREAS.blocks + start, bytes, count, to, elements, digits, run);
      to += digits * run;
    }
  }

  #readGroups(
    { half = -1 }: GroupField,
    { pieces, levels, values }: GroupAreas,
    count: number,
  ): void {
    this.#wasm.readGroups(
      AREAS.blocks,
      this.format.bytes,
      count,
      values,
      this.#groups,
      pieces,
      levels,
      half,
      AREAS.halves,
    );
  }
}

export function blockType(format: BlockFormat): BlockTraits {
  const { elements, bytes: blockBytes, levelsPerUnit = 1 } = format;
  let decoder: Decoder | undefined;
  return {
    kind: 'block',
    blockElements: elements,
    blockBytes,
    decode(bytes, target) {
      decoder ??= new Decoder(format);
      for (let first = 0; first < target.length; first += BATCH_ELEMENTS) {
        const count = Math.min(BATCH_ELEMENTS, target.length - first);
        const [start, end] = [first / elements, Math.ceil((first + count) / elements)];
        if (end * blockBytes > bytes.length) throw new RangeError('Too few bytes for the blocks');
        decoder.run(bytes.subarray(start * blockBytes, end * blockBytes));
        target.set(decoder.floats.subarray(AREAS.values / 4, AREAS.values / 4 + count), first);
      }
    },
    explain(block, element) {
      decoder ??= new Decoder(format);
      decoder.run(block.subarray(0, blockBytes));
      const code = decoder.bytes[AREAS.codes + element];
      const group = Math.floor(element / decoder.groupElements);
      return {
        code,
        codeBits: codeBits(format),
        level: format.level(code),
        scale: decoder.floats[AREAS.scale.values / 4 + group] * levelsPerUnit,
        offset: format.offset && decoder.floats[AREAS.offset.values / 4 + group],
        byte: codeByte(format, element),
      };
    },
  };
}
