import type { BlockTraits } from './traits';

/** Reads a figure that one group of a block shares. `at` is the block's first byte. */
export type GroupField = (bytes: Uint8Array, at: number, group: number) => number;

/** Where a block keeps the code of each element. */
export interface CodePacking {
  bits: number;
  byteOf(element: number): number;
  /** Writes one byte per element into `codes`. */
  unpack(bytes: Uint8Array, at: number, codes: Uint8Array): void;
}

/** A block is groups of codes. A value is its group's scale times its code's level, plus an offset. */
export interface BlockFormat {
  elements: number;
  bytes: number;
  /** Unset: the block is one group. */
  groupElements?: number;
  codes: CodePacking;
  level(code: number): number;
  scale: GroupField;
  offset?: GroupField;
}

/**
 * Fields of `bits` bits from byte `start` on. Each `run` of bytes gives its lowest fields to `run`
 * elements in a row, then the fields above those to the next `run` elements, and so on.
 */
export interface BitPlane {
  start: number;
  bits: number;
  run: number;
}

function unpackPlane(
  { start, bits, run }: BitPlane,
  lowBits: number,
  bytes: Uint8Array,
  at: number,
  codes: Uint8Array,
): void {
  const mask = (1 << bits) - 1;
  const kept = (1 << lowBits) - 1;
  for (let element = 0, from = at + start; element < codes.length; from += run) {
    for (let shift = 0; shift < 8; shift += bits) {
      for (let i = 0; i < run; i++, element++) {
        codes[element] = (codes[element] & kept) | (((bytes[from + i] >> shift) & mask) << lowBits);
      }
    }
  }
}

export function planes(low: BitPlane, high?: BitPlane): CodePacking {
  const runElements = (low.run * 8) / low.bits;
  return {
    bits: low.bits + (high?.bits ?? 0),
    byteOf: (element) =>
      low.start + Math.floor(element / runElements) * low.run + (element % low.run),
    unpack(bytes, at, codes) {
      unpackPlane(low, 0, bytes, at, codes);
      if (high) unpackPlane(high, low.bits, bytes, at, codes);
    },
  };
}

export function blockType(format: BlockFormat): BlockTraits {
  const { elements, groupElements = elements, codes: packing, scale, offset } = format;
  const levels = Float64Array.from({ length: 2 ** packing.bits }, (_, code) => format.level(code));
  const codes = new Uint8Array(elements);
  return {
    kind: 'block',
    blockElements: elements,
    blockBytes: format.bytes,
    decode(bytes, target) {
      for (let first = 0, at = 0; first < target.length; first += elements, at += format.bytes) {
        packing.unpack(bytes, at, codes);
        const count = Math.min(elements, target.length - first);
        for (let group = 0, i = 0; i < count; group++) {
          const factor = scale(bytes, at, group);
          // Adding -0 changes nothing, not even the sign of a zero.
          const addend = offset ? offset(bytes, at, group) : -0;
          for (const end = Math.min(i + groupElements, count); i < end; i++) {
            target[first + i] = Math.fround(factor * levels[codes[i]] + addend);
          }
        }
      }
    },
    explain(block, element) {
      packing.unpack(block, 0, codes);
      const group = Math.floor(element / groupElements);
      return {
        code: codes[element],
        codeBits: packing.bits,
        level: levels[codes[element]],
        scale: scale(block, 0, group),
        offset: offset?.(block, 0, group),
        byte: packing.byteOf(element),
      };
    },
  };
}
