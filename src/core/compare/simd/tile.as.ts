// The comparator's two passes for lines of ordinary f32 values. A line whose squares could
// overflow or vanish in f32 is declined, and the caller's f64 code takes it.
import * as line from './lines.as';

export { subtract, writeStates } from './verdicts.as';

/** The bits of 2^50, 2^-40 and 2^-55. */
const LARGEST: u32 = (127 + 50) << 23;
const SMALLEST_REF: u32 = (127 - 40) << 23;
const SMALLEST_ERROR: u32 = (127 - 55) << 23;
const MASK_BITS: u32 = reinterpret<u32>(line.MASK_VALUE);
/** Lets no element slip past the first pass by f32 rounding. */
const SLOPE_MARGIN: f32 = 0.9999;
/** As in rules.ts. */
const MIN_SUSPECTS: f64 = 8;

/* eslint-disable prefer-const -- The caller sets these for each tile. */
export let step: f32 = 0;
export let slope: f32 = 0;
export let loudFrom: f32 = 0;
/** Negative where there is no such limit. */
export let atol: f64 = -1;
export let rtol: f64 = 0;
export let ulpLimit: f64 = 0;
export let sameBits: bool = false;
export let matchNonFinite: bool = false;
export let ulpShift: f32 = 1;
export let ulpUnit: f64 = 1;
/** The length of the tensor's lines, and the address of a line of zeroed flags. */
export let linePitch: f64 = 0;
export let flags: usize = 0;
/** The bytes from one of a line's sums to its next. */
export let sumsPitch: usize = 0;
/** Unless it is 0, each element's flag is kept this far past its value in `got`. */
export let keptFlagsOffset: usize = 0;
/* eslint-enable prefer-const */

// Read when the tile is done.
export let count: f64 = 0;
export let live: f64 = 0;
export let demanded: f64 = 0;
export let nonFiniteGot: f64 = 0;
export let nonFiniteRef: f64 = 0;
export let nonFinite: f64 = 0;
export let error: f64 = 0;
export let excess: f64 = 0;
export let absRef: f64 = 0;
export let errorSquares: f64 = 0;
export let refSquares: f64 = 0;
export let deltaByRef: f64 = 0;
export let maxAbsRef: f64 = 0;
export let maxNegativeRef: f64 = 0;
export let maxUlp: f64 = 0;
export let neededAtol: f64 = 0;
export let grossShare: f64 = 0;
export let neededSlope: f64 = 0;
export let largestError: f64 = 0;
export let largestErrorAt: f64 = 0;
export let firstNonFinite: f64 = 0;
export let mismatches: f64 = 0;
export let firstMismatch: f64 = 0;
export let lastMismatch: f64 = 0;
export let worstMismatch: f64 = 0;
export let worstMismatchAt: f64 = 0;

export function reset(): void {
  count = live = demanded = nonFiniteGot = nonFiniteRef = nonFinite = 0;
  error = excess = absRef = errorSquares = refSquares = deltaByRef = 0;
  maxAbsRef = maxNegativeRef = maxUlp = neededAtol = grossShare = neededSlope = 0;
  largestError = largestErrorAt = firstNonFinite = 0;
  mismatches = firstMismatch = lastMismatch = worstMismatch = worstMismatchAt = 0;
}

function errorAt(got: usize, ref: usize, at: usize): f64 {
  return abs(f64(load<f32>(got + at)) - f64(load<f32>(ref + at)));
}

function tallyFlags(got: usize, ref: usize, bytes: usize, flat: f64): void {
  const found = line.countFlags(flags, bytes);
  if (found === 0) return;
  if (mismatches === 0) firstMismatch = flat + f64(line.findFlag(flags, 1, u32.MAX_VALUE) / 4);
  if (mismatches === 0 || reinterpret<f32>(line.highestFlag - 1) > f32(worstMismatch)) {
    const at = line.findFlag(flags, line.highestFlag, line.highestFlag);
    worstMismatch = errorAt(got, ref, at);
    worstMismatchAt = flat + f64(at / 4);
  }
  lastMismatch = flat + f64(line.findLastFlag(flags, bytes) / 4);
  mismatches += found;
  if (keptFlagsOffset) memory.copy(got + keptFlagsOffset, flags, bytes);
  memory.fill(flags, 0, bytes);
}

function isTooLarge(): bool {
  return line.maxErrorBits > LARGEST || line.maxRefBits > LARGEST;
}

function isLoud(): bool {
  return line.maxRefBits >= reinterpret<u32>(loudFrom);
}

function isTooSmall(): bool {
  const hasTinyRef = line.maxRefBits > 0 && line.maxRefBits < SMALLEST_REF;
  return hasTinyRef || (line.maxErrorBits > 0 && line.maxErrorBits < SMALLEST_ERROR);
}

function countSpecials(flat: f64): void {
  if (nonFinite === 0 && line.nonFiniteFailing > 0) {
    firstNonFinite = flat + f64(line.findFlag(flags, 1, 1) / 4);
  }
  nonFinite += line.nonFiniteFailing;
  nonFiniteGot += line.nonFiniteGot;
  nonFiniteRef += line.nonFiniteRef;
  demanded += line.masks;
}

function addTo(address: usize, value: f64): void {
  store<f64>(address, load<f64>(address) + value);
}

function surveyLine(
  got: usize,
  ref: usize,
  columns: i32,
  flat: f64,
  lineSums: usize,
  columnWeights: usize,
  columnZeros: usize,
): bool {
  const bytes = usize(columns * 4 + 15) & ~15;
  line.findExtremes(got, ref, bytes, step, slope * SLOPE_MARGIN);
  const hasSpecials = isTooLarge() || isLoud() || line.lowestRefBits >= MASK_BITS;
  if (hasSpecials) {
    line.clearSpecials(got, ref, bytes, flags, loudFrom, matchNonFinite);
    line.findExtremes(got, ref, bytes, step, slope * SLOPE_MARGIN);
  }
  if (isTooLarge() || isTooSmall()) return false;
  const isCounted = line.maxBitGap === 0 || (ulpShift === 1 && line.maxBitGap < 1 << 23);
  const steps = isCounted ? line.maxBitGap : line.maxStepsApart(got, ref, bytes, ulpShift);
  // The shift rounds by up to one f32 step.
  if (f64(steps) * ulpUnit + (isCounted || ulpShift === 1 ? 0 : ulpUnit) > ulpLimit) return false;

  line.addUp(got, ref, bytes, step);
  const zeros = line.minRefBits === 0 ? line.countZeros(got, ref, bytes, columnZeros) : 0;
  const lineLive = f64(i32(bytes / 4) - zeros);
  if (columnWeights) line.addToColumns(ref, bytes, columnWeights);
  if (hasSpecials) countSpecials(flat);
  count += columns;
  live += lineLive;
  error += line.errorSum;
  excess += line.excessSum;
  absRef += line.refSum;
  errorSquares += line.errorSquareSum;
  refSquares += line.refSquareSum;
  deltaByRef += line.productSum;
  if (line.grossErrors > 0) {
    const fewest = min(lineLive, MIN_SUSPECTS);
    const clear = f64(2 * line.grossErrors) < fewest ? 0 : line.countClearErrors(got, ref, bytes);
    grossShare = max(grossShare, f64(line.grossErrors) / max(f64(clear), fewest));
  }
  maxAbsRef = max(maxAbsRef, f64(reinterpret<f32>(line.maxRefBits)));
  maxNegativeRef = max(maxNegativeRef, -f64(reinterpret<f32>(line.lowestRefBits)));
  maxUlp = max(maxUlp, f64(steps) * ulpUnit);
  if (reinterpret<f32>(line.maxErrorBits) > f32(largestError)) {
    const at = line.findError(got, ref, line.maxErrorBits);
    largestError = errorAt(got, ref, at);
    largestErrorAt = flat + f64(at / 4);
  }
  addTo(lineSums, lineLive);
  addTo(lineSums + sumsPitch, line.refSum);
  addTo(lineSums + 2 * sumsPitch, line.excessSum);
  if (line.shortfall > 0) {
    const needed = f64(line.shortfall) / f64(slope * SLOPE_MARGIN);
    const address = lineSums + 3 * sumsPitch;
    store<f64>(address, max(load<f64>(address), needed));
  }

  const mayBeDistant = atol >= 0 && line.maxBitGap > 0;
  if (mayBeDistant) {
    neededAtol = max(neededAtol, line.flagDistant(got, ref, bytes, flags, atol, rtol, sameBits));
  }
  if (mayBeDistant || hasSpecials) tallyFlags(got, ref, bytes, flat);
  return true;
}

function judgeLine(got: usize, ref: usize, columns: i32, flat: f64, mean: f32, means: usize): bool {
  const bytes = usize(columns * 4 + 15) & ~15;
  let needed = line.flagOutliers(got, ref, bytes, flags, step, slope, mean, means ? means : ref);
  if (isTooLarge() || isLoud()) {
    line.clearSpecials(got, ref, bytes, flags, loudFrom, matchNonFinite);
    needed = line.flagOutliers(got, ref, bytes, flags, step, slope, mean, means ? means : ref);
    if (isTooLarge()) return false;
  }
  neededSlope = max(neededSlope, f64(needed));
  tallyFlags(got, ref, bytes, flat);
  return true;
}

/**
 * Does one pass over lines that lie end to end, and gives how many it did before it declined one.
 * In the first pass `lineData` has four arrays of f64 sums, and columns have f32 weights and i32
 * counts of zeros. In the second, lines have an f64 mean and columns an f32 mean. 0 means none.
 */
export function scan(
  isSecondPass: bool,
  got: usize,
  ref: usize,
  lines: i32,
  columns: i32,
  flat: f64,
  lineData: usize,
  columnData: usize,
  columnZeros: usize,
): i32 {
  const bytes = usize(columns * 4);
  for (let done = 0; done < lines; done++, got += bytes, ref += bytes, flat += linePitch) {
    // A line's last vector may reach into the next line, which is put aside meanwhile.
    const nextGot = v128.load(got + bytes);
    const nextRef = v128.load(ref + bytes);
    v128.store(got + bytes, i32x4.splat(0));
    v128.store(ref + bytes, i32x4.splat(0));
    const isDone = isSecondPass
      ? judgeLine(got, ref, columns, flat, f32(load<f64>(lineData + done * 8)), columnData)
      : surveyLine(got, ref, columns, flat, lineData + done * 8, columnData, columnZeros);
    v128.store(got + bytes, nextGot);
    v128.store(ref + bytes, nextRef);
    if (!isDone) {
      memory.fill(flags, 0, bytes + 16);
      return done;
    }
  }
  return lines;
}

export function widenBf16(from: usize, to: usize, length: usize): void {
  for (let at: usize = 0; at < length * 2; at += 8) {
    v128.store(to + at * 2, i32x4.shl(v128.load16x4_u(from + at), 16));
  }
}

export function widenF16(from: usize, to: usize, length: usize): void {
  const fields = i32x4.splat(0x7fff << 13);
  const signBit = i32x4.splat(1 << 31);
  const rebias = f32x4.splat(reinterpret<f32>((127 + 112) << 23));
  const lastFinite = i32x4.splat(0x7bff << 13);
  const topExponent = i32x4.splat(line.INFINITY_BITS);
  for (let at: usize = 0; at < length * 2; at += 8) {
    const bits = i32x4.shl(v128.load16x4_s(from + at), 13);
    const size = v128.and(bits, fields);
    const special = v128.and(i32x4.gt_s(size, lastFinite), topExponent);
    const value = v128.or(f32x4.mul(size, rebias), special);
    v128.store(to + at * 2, v128.or(value, v128.and(bits, signBit)));
  }
}
