// The steps that decode any block type, sixteen elements at a time. block-decoder.ts drives them.
// Each takes `count` blocks that lie `pitch` bytes apart, and `codes` holds a byte per element.

const LANES = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);

function storeRun(to: usize, value: v128, run: usize): void {
  if (run >= 16) v128.store(to, value);
  else if (run == 8) v128.store64_lane(to, value, 0);
  else v128.store32_lane(to, value, 0);
}

/** Puts `field` above the `lowBits` bits that the codes already have. */
function above(to: usize, field: v128, lowBits: i32): v128 {
  return lowBits == 0 ? field : v128.or(v128.load(to), i8x16.shl(field, lowBits));
}

/** Each `run` of bytes gives its lowest fields to `run` elements, then its next, and so on. */
export function unpackRuns(
  from: usize,
  pitch: usize,
  count: usize,
  codes: usize,
  elements: usize,
  bits: i32,
  lowBits: i32,
  run: usize,
): void {
  const mask = i8x16.shr_u(i8x16.splat(-1), 8 - bits);
  for (; count > 0; count--, from += pitch) {
    for (let at = from, end = codes + elements; codes < end; at += run) {
      for (let shift = 0; shift < 8; shift += bits, codes += run) {
        for (let lane: usize = 0; lane < run; lane += 16) {
          const field = v128.and(i16x8.shr_u(v128.load(at + lane), shift), mask);
          storeRun(codes + lane, above(codes + lane, field, lowBits), run);
        }
      }
    }
  }
}

/** Fields of one or two bits, where each byte holds neighbouring elements. */
export function unpackNeighbours(
  from: usize,
  pitch: usize,
  count: usize,
  codes: usize,
  elements: usize,
  bits: i32,
  lowBits: i32,
): void {
  const byteOfLane = i8x16.shr_u(LANES, 4 - bits);
  const first = bits == 1 ? i64x2.splat(0x8040201008040201) : i32x4.splat(0x40100401);
  const second = bits == 1 ? i8x16.splat(0) : i8x16.shl(first, 1);
  const one = i8x16.splat(1);
  for (; count > 0; count--, from += pitch) {
    for (let at = from, end = codes + elements; codes < end; at += 2 * bits, codes += 16) {
      const bytes = i8x16.swizzle(v128.load32_zero(at), byteOfLane);
      const low = i8x16.min_u(v128.and(bytes, first), one);
      const high = i8x16.min_u(v128.and(bytes, second), one);
      v128.store(codes, above(codes, i8x16.add(low, i8x16.add(high, high)), lowBits));
    }
  }
}

/** Base-3 digits, kept as a fraction of 256: multiplying by 3 brings the next one to the top. */
export function unpackTernary(
  from: usize,
  pitch: usize,
  count: usize,
  codes: usize,
  elements: usize,
  digits: usize,
  run: usize,
): void {
  for (; count > 0; count--, from += pitch, codes += elements) {
    for (let lane: usize = 0; lane < run; lane += 16) {
      let rest = v128.load(from + lane);
      for (let digit: usize = 0; digit < digits; digit++) {
        const thirds = i8x16.add(
          i8x16.gt_u(rest, i8x16.splat(85)),
          i8x16.gt_u(rest, i8x16.splat(<i8>170)),
        );
        storeRun(codes + digit * run + lane, i8x16.neg(thirds), run);
        rest = i8x16.add(rest, i8x16.add(rest, rest));
      }
    }
  }
}

/** `piece` holds a byte's place in the block, a shift, a mask, and the shift to its place. */
function bitsAt(block: usize, piece: usize): u32 {
  const byte = <u32>load<u8>(block + load<u8>(piece));
  return ((byte >> load<u8>(piece, 1)) & load<u8>(piece, 2)) << load<u8>(piece, 3);
}

/**
 * One f32 for each group: the level of a code of two `pieces`, times the block's f16 at `half`
 * unless that is negative. `halves` holds the value of every f16.
 */
export function readGroups(
  from: usize,
  pitch: usize,
  count: usize,
  to: usize,
  groups: usize,
  pieces: usize,
  levels: usize,
  half: i32,
  halves: usize,
): void {
  for (; count > 0; count--, from += pitch) {
    const shared: f32 = half < 0 ? 1 : load<f32>(halves + 4 * <usize>load<u16>(from + half));
    for (let piece = pieces; piece < pieces + 8 * groups; piece += 8, to += 4) {
      const code = bitsAt(from, piece) | bitsAt(from, piece + 4);
      store<f32>(to, shared * load<f32>(levels + 4 * code));
    }
  }
}

function storeFour(to: usize, levels: v128, scale: v128, offset: v128): void {
  v128.store(to, f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(levels), scale), offset));
}

/** A narrow code looks its level up in the 16 bytes at `levels`. A wide one adds the first. */
export function applyGroups(
  codes: usize,
  to: usize,
  groups: usize,
  groupElements: usize,
  scales: usize,
  offsets: usize,
  levels: usize,
  isNarrow: bool,
): void {
  const table = v128.load(levels);
  const first = v128.load8_splat(levels);
  for (let group: usize = 0; group < 4 * groups; group += 4) {
    const scale = v128.load32_splat(scales + group);
    // Adding -0 changes nothing, not even the sign of a zero.
    const offset = offsets ? v128.load32_splat(offsets + group) : i32x4.splat(1 << 31);
    for (const end = codes + groupElements; codes < end; codes += 16, to += 64) {
      const code = v128.load(codes);
      const level = isNarrow ? i8x16.swizzle(table, code) : i8x16.add(code, first);
      const low = i16x8.extend_low_i8x16_s(level);
      const high = i16x8.extend_high_i8x16_s(level);
      storeFour(to, i32x4.extend_low_i16x8_s(low), scale, offset);
      storeFour(to + 16, i32x4.extend_high_i16x8_s(low), scale, offset);
      storeFour(to + 32, i32x4.extend_low_i16x8_s(high), scale, offset);
      storeFour(to + 48, i32x4.extend_high_i16x8_s(high), scale, offset);
    }
  }
}
