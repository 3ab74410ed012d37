// Turns what a pass finds into a figure and a state for each element. The states are ELEMENT_STATE's.

const PASS = 1;
const MISMATCH = 2;
const NON_FINITE = 4;

/** got − ref in f64. It comes before a pass, which overwrites NaN and infinity. */
export function subtract(got: usize, ref: usize, length: usize, deltas: usize): void {
  for (let at: usize = 0; at < length * 4; at += 8) {
    const actual = f64x2.promote_low_f32x4(v128.load64_zero(got + at));
    const wanted = f64x2.promote_low_f32x4(v128.load64_zero(ref + at));
    v128.store(deltas + at * 2, f64x2.sub(actual, wanted));
  }
}

/** Zeroes the two deltas at this address where they are not finite, and marks the others. */
function keepFinite(address: usize): v128 {
  const deltas = v128.load(address);
  const nothing = f64x2.sub(deltas, deltas);
  const isFinite = f64x2.eq(nothing, nothing);
  v128.store(address, v128.and(deltas, isFinite));
  return isFinite;
}

/** Gives the number of elements that have a NaN or an infinity on either side. */
export function writeStates(deltas: usize, flags: usize, length: usize, states: usize): i32 {
  const zero = i32x4.splat(0);
  const pass = i32x4.splat(PASS);
  const mismatch = i32x4.splat(MISMATCH);
  const nonFinite = i32x4.splat(NON_FINITE);
  let count = 0;
  memory.fill(deltas + length * 8, 0, 24);
  for (let at: usize = 0; at < length; at += 4) {
    const low = inline.always(keepFinite(deltas + at * 8));
    const high = inline.always(keepFinite(deltas + at * 8 + 16));
    const isFinite = i32x4.shuffle(low, high, 0, 2, 4, 6);
    const passes = i32x4.eq(v128.load(flags + at * 4), zero);
    const wide = v128.bitselect(pass, v128.bitselect(mismatch, nonFinite, isFinite), passes);
    const narrow = i16x8.narrow_i32x4_u(wide, wide);
    v128.store32_lane(states + at, i8x16.narrow_i16x8_u(narrow, narrow), 0);
    count += 4 - popcnt(i32x4.bitmask(isFinite));
  }
  return count;
}
