// Loops over one line of f32 values, four at a time. `got` and `ref` are addresses, `bytes` is a
// multiple of 16, and lanes past the line's end hold zero on both sides, which enters no sum.
// Magnitudes are compared by their bits, which rise with the value and put NaN above infinity.

export const INFINITY_BITS: u32 = 0x7f800000;
export const MASK_VALUE: f32 = -1e4;
const CLEAR_ERROR: f32 = 1.0 / 128;
/** A lane adds at most 16 values in f32 before its sum moves to f64. */
const SUM_BYTES: usize = 256;

/** A global, because V8 builds a constant vector afresh in every turn of a loop. */
const magnitudeBits = i32x4.splat(0x7fffffff);

function highest(lanes: v128): u32 {
  const half = i32x4.max_u(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return i32x4.extract_lane(i32x4.max_u(half, i32x4.shuffle(half, half, 1, 0, 3, 2)), 0);
}

function sumOfLanes(counts: v128): i32 {
  const half = i32x4.add(counts, i32x4.shuffle(counts, counts, 2, 3, 0, 1));
  return i32x4.extract_lane(half, 0) + i32x4.extract_lane(half, 1);
}

function addLanes(sums: v128, lanes: v128): v128 {
  const half = f32x4.add(lanes, i32x4.shuffle(lanes, lanes, 2, 3, 0, 1));
  return f64x2.add(sums, f64x2.promote_low_f32x4(half));
}

function total(sums: v128): f64 {
  return f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1);
}

function setLanes(mask: v128): i32 {
  return popcnt(i32x4.bitmask(mask));
}

export let maxErrorBits: u32 = 0;
export let maxRefBits: u32 = 0;
export let minRefBits: u32 = 0;
/** The bits of the most negative reference value, where one is negative. */
export let lowestRefBits: u32 = 0;
/** The ULP distance in f32, unless it is 2^23 or more, as it is wherever signs differ. */
export let maxBitGap: u32 = 0;
export let shortfall: f32 = 0;
/** How many errors are more than half of their value. */
export let grossErrors: i32 = 0;

export function findExtremes(got: usize, ref: usize, bytes: usize, step: f32, slope: f32): void {
  const magnitude = magnitudeBits;
  const slopes = f32x4.splat(slope);
  let error = i32x4.splat(0);
  let largest = error;
  let lowest = error;
  let gap = error;
  let short = error;
  let gross = error;
  let smallest = magnitude;
  for (let at: usize = 0; at < bytes; at += 16) {
    const actual = v128.load(got + at);
    const wanted = v128.load(ref + at);
    const size = v128.and(wanted, magnitude);
    const off = v128.and(f32x4.sub(actual, wanted), magnitude);
    error = i32x4.max_s(error, off);
    largest = i32x4.max_s(largest, size);
    smallest = i32x4.min_s(smallest, size);
    lowest = i32x4.max_u(lowest, wanted);
    gap = i32x4.max_u(gap, i32x4.abs(i32x4.sub(actual, wanted)));
    short = i32x4.max_s(short, f32x4.sub(off, f32x4.mul(slopes, size)));
    gross = i32x4.sub(gross, f32x4.gt(f32x4.add(off, off), size));
  }
  grossErrors = sumOfLanes(gross);
  maxErrorBits = highest(error);
  maxRefBits = highest(largest);
  minRefBits = ~highest(v128.not(smallest));
  lowestRefBits = highest(lowest);
  maxBitGap = highest(gap);
  shortfall = reinterpret<f32>(highest(short)) - step;
}

/** How many errors are more than rounding to any float type leaves. */
export function countClearErrors(got: usize, ref: usize, bytes: usize): i32 {
  const magnitude = magnitudeBits;
  const share = f32x4.splat(CLEAR_ERROR);
  let clear = i32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const wanted = v128.load(ref + at);
    const off = v128.and(f32x4.sub(v128.load(got + at), wanted), magnitude);
    clear = i32x4.sub(clear, f32x4.gt(off, f32x4.mul(share, v128.and(wanted, magnitude))));
  }
  return sumOfLanes(clear);
}

export let errorSum: f64 = 0;
export let excessSum: f64 = 0;
export let refSum: f64 = 0;
export let errorSquareSum: f64 = 0;
export let refSquareSum: f64 = 0;
export let productSum: f64 = 0;

export function addUp(got: usize, ref: usize, bytes: usize, step: f32): void {
  const magnitude = magnitudeBits;
  const steps = f32x4.splat(step);
  const zero = i32x4.splat(0);
  let errors = zero;
  let excesses = zero;
  let sizes = zero;
  let errorSquares = zero;
  let refSquares = zero;
  let products = zero;
  for (let at: usize = 0; at < bytes;) {
    let error = zero;
    let excess = zero;
    let size = zero;
    let errorSquare = zero;
    let refSquare = zero;
    let product = zero;
    for (const end = min(at + SUM_BYTES, bytes); at < end; at += 16) {
      const wanted = v128.load(ref + at);
      const delta = f32x4.sub(v128.load(got + at), wanted);
      const off = v128.and(delta, magnitude);
      error = f32x4.add(error, off);
      excess = f32x4.add(excess, f32x4.sub(i32x4.max_s(off, steps), steps));
      size = f32x4.add(size, v128.and(wanted, magnitude));
      errorSquare = f32x4.add(errorSquare, f32x4.mul(delta, delta));
      refSquare = f32x4.add(refSquare, f32x4.mul(wanted, wanted));
      product = f32x4.add(product, f32x4.mul(delta, wanted));
    }
    errors = inline.always(addLanes(errors, error));
    excesses = inline.always(addLanes(excesses, excess));
    sizes = inline.always(addLanes(sizes, size));
    errorSquares = inline.always(addLanes(errorSquares, errorSquare));
    refSquares = inline.always(addLanes(refSquares, refSquare));
    products = inline.always(addLanes(products, product));
  }
  errorSum = total(errors);
  excessSum = total(excesses);
  refSum = total(sizes);
  errorSquareSum = total(errorSquares);
  refSquareSum = total(refSquares);
  productSum = total(products);
}

/** In f32 steps, once `shift` has moved a coarser type's subnormals onto those of f32. */
export function maxStepsApart(got: usize, ref: usize, bytes: usize, shift: f32): u32 {
  const magnitude = magnitudeBits;
  const shifts = f32x4.splat(shift);
  let most = i32x4.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const actual = v128.load(got + at);
    const wanted = v128.load(ref + at);
    const a = f32x4.mul(v128.and(actual, magnitude), shifts);
    const b = f32x4.mul(v128.and(wanted, magnitude), shifts);
    const opposite = i32x4.shr_s(v128.xor(actual, wanted), 31);
    const nearer = i32x4.sub(v128.xor(i32x4.min_s(a, b), opposite), opposite);
    most = i32x4.max_u(most, i32x4.sub(i32x4.max_s(a, b), nearer));
  }
  return highest(most);
}

export function addToColumns(ref: usize, bytes: usize, weights: usize): void {
  const magnitude = magnitudeBits;
  for (let at: usize = 0; at < bytes; at += 16) {
    const size = v128.and(v128.load(ref + at), magnitude);
    v128.store(weights + at, f32x4.add(v128.load(weights + at), size));
  }
}

/** Counts the elements that are zero on both sides, by column too unless `columns` is 0. */
export function countZeros(got: usize, ref: usize, bytes: usize, columns: usize): i32 {
  const magnitude = magnitudeBits;
  let count = 0;
  for (let at: usize = 0; at < bytes; at += 16) {
    const either = v128.and(v128.or(v128.load(got + at), v128.load(ref + at)), magnitude);
    const isZero = i32x4.eq(either, i32x4.splat(0));
    count += inline.always(setLanes(isZero));
    if (columns) v128.store(columns + at, i32x4.sub(v128.load(columns + at), isZero));
  }
  return count;
}

export let nonFiniteGot: i32 = 0;
export let nonFiniteRef: i32 = 0;
export let nonFiniteFailing: i32 = 0;
/** Equal masks, and loud values. */
export let masks: i32 = 0;

/** Counts NaN, infinity and masks, flags those that fail, and zeroes all that enter no sum. */
export function clearSpecials(
  got: usize,
  ref: usize,
  bytes: usize,
  flags: usize,
  loudFrom: f32,
  acceptsMatch: bool,
): void {
  const magnitude = magnitudeBits;
  const infinity = i32x4.splat(INFINITY_BITS);
  const accepts = i32x4.splat(acceptsMatch ? -1 : 0);
  nonFiniteGot = nonFiniteRef = nonFiniteFailing = masks = 0;
  for (let at: usize = 0; at < bytes; at += 16) {
    const actual = v128.load(got + at);
    const wanted = v128.load(ref + at);
    const size = v128.and(wanted, magnitude);
    const gotIsBad = i32x4.ge_s(v128.and(actual, magnitude), infinity);
    const refIsBad = i32x4.ge_s(size, infinity);
    const isBad = v128.or(gotIsBad, refIsBad);
    const isEqual = f32x4.eq(actual, wanted);
    const areNan = v128.and(f32x4.ne(actual, actual), f32x4.ne(wanted, wanted));
    const fails = v128.andnot(isBad, v128.and(accepts, v128.or(isEqual, areNan)));
    const isLow = v128.and(f32x4.le(wanted, f32x4.splat(MASK_VALUE)), isEqual);
    const isMask = v128.andnot(v128.or(isLow, f32x4.ge(size, f32x4.splat(loudFrom))), isBad);
    nonFiniteGot += inline.always(setLanes(gotIsBad));
    nonFiniteRef += inline.always(setLanes(refIsBad));
    nonFiniteFailing += inline.always(setLanes(fails));
    masks += inline.always(setLanes(isMask));
    v128.store(flags + at, i32x4.shr_u(fails, 31));
    v128.store(got + at, v128.andnot(actual, v128.or(isBad, isMask)));
    v128.store(ref + at, v128.andnot(wanted, v128.or(isBad, isMask)));
  }
}

/** A flag is 0 for an element that passes, and otherwise 1 more than the bits of its error. */
function flag(flags: usize, fails: v128, off: v128): void {
  v128.store(flags, v128.or(v128.load(flags), v128.and(fails, i32x4.sub(off, fails))));
}

/** Flags what misses atol and rtol, in f64 so that a value on the limit passes. Gives the atol needed. */
export function flagDistant(
  got: usize,
  ref: usize,
  bytes: usize,
  flags: usize,
  atol: f64,
  rtol: f64,
  sameBits: bool,
): f64 {
  const magnitude = magnitudeBits;
  const atols = f64x2.splat(atol);
  const rtols = f64x2.splat(rtol);
  const wantsBits = i32x4.splat(sameBits ? -1 : 0);
  let needed = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += 16) {
    const low = inline.always(beyondRtol(got + at, ref + at, rtols));
    const high = inline.always(beyondRtol(got + at + 8, ref + at + 8, rtols));
    needed = f64x2.pmax(needed, f64x2.pmax(low, high));
    const actual = v128.load(got + at);
    const wanted = v128.load(ref + at);
    const isFar = i32x4.shuffle(f64x2.gt(low, atols), f64x2.gt(high, atols), 0, 2, 4, 6);
    const fails = v128.or(isFar, v128.andnot(wantsBits, i32x4.eq(actual, wanted)));
    inline.always(flag(flags + at, fails, v128.and(f32x4.sub(actual, wanted), magnitude)));
  }
  return max(f64x2.extract_lane(needed, 0), f64x2.extract_lane(needed, 1));
}

function beyondRtol(got: usize, ref: usize, rtols: v128): v128 {
  const wanted = f64x2.promote_low_f32x4(v128.load64_zero(ref));
  const delta = f64x2.sub(f64x2.promote_low_f32x4(v128.load64_zero(got)), wanted);
  return f64x2.sub(f64x2.abs(delta), f64x2.mul(rtols, f64x2.abs(wanted)));
}

/**
 * Flags what misses the element rule, and gives the largest error over size. `columnMeans` may be
 * the reference itself. It also finds the largest error and size, as `findExtremes` does.
 */
export function flagOutliers(
  got: usize,
  ref: usize,
  bytes: usize,
  flags: usize,
  step: f32,
  slope: f32,
  lineMean: f32,
  columnMeans: usize,
): f32 {
  const magnitude = magnitudeBits;
  const steps = f32x4.splat(step);
  const slopes = f32x4.splat(slope);
  const lineMeans = f32x4.splat(lineMean);
  let most = i32x4.splat(0);
  let error = most;
  let largest = most;
  for (let at: usize = 0; at < bytes; at += 16) {
    const wanted = v128.load(ref + at);
    const size = v128.and(wanted, magnitude);
    const off = v128.and(f32x4.sub(v128.load(got + at), wanted), magnitude);
    const scale = i32x4.max_s(lineMeans, v128.and(v128.load(columnMeans + at), magnitude));
    // Never minus a step, whose quotient would be subnormal and many times slower.
    const excess = f32x4.sub(i32x4.max_s(off, steps), steps);
    const quotient = f32x4.div(excess, f32x4.add(size, scale));
    const ratio = v128.and(quotient, f32x4.gt(off, steps));
    most = i32x4.max_s(most, ratio);
    error = i32x4.max_s(error, off);
    largest = i32x4.max_s(largest, size);
    inline.always(flag(flags + at, f32x4.gt(ratio, slopes), off));
  }
  maxErrorBits = highest(error);
  maxRefBits = highest(largest);
  return reinterpret<f32>(highest(most));
}

export let highestFlag: u32 = 0;

export function countFlags(flags: usize, bytes: usize): i32 {
  const zero = i32x4.splat(0);
  let most = zero;
  let counts = zero;
  for (let at: usize = 0; at < bytes; at += 16) {
    const lanes = v128.load(flags + at);
    most = i32x4.max_u(most, lanes);
    counts = i32x4.sub(counts, i32x4.gt_s(lanes, zero));
  }
  highestFlag = highest(most);
  return sumOfLanes(counts);
}

/** The offset of the first flag from `least` to `most`. There must be one. */
export function findFlag(flags: usize, least: u32, most: u32): usize {
  let at: usize = 0;
  while (load<u32>(flags + at) < least || load<u32>(flags + at) > most) at += 4;
  return at;
}

/** The offset of the last flag. There must be one. */
export function findLastFlag(flags: usize, bytes: usize): usize {
  let at = bytes - 16;
  while (!v128.any_true(v128.load(flags + at))) at -= 16;
  at += 12;
  while (load<u32>(flags + at) === 0) at -= 4;
  return at;
}

/** The offset of the first element whose error has these bits. There must be one. */
export function findError(got: usize, ref: usize, bits: u32): usize {
  let at: usize = 0;
  while (reinterpret<u32>(abs(load<f32>(got + at) - load<f32>(ref + at))) !== bits) at += 4;
  return at;
}
