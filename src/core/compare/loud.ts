import type { Totals } from './totals';

/** Smaller values that stand out are ordinary, as the ones of an identity matrix are. */
const MIN_LOUD = 64;
/** Of the largest magnitude. Three masks that were added up are still loud together. */
const LOUD_SHARE = 0.3;
/** The other values are hidden where the largest is this many times their size. */
const MIN_CONTRAST = 32;
/** Beside a few peaks, fewer values than this may well be one sum that cancels. */
const MIN_QUIET_VALUES = 4;
/** Loud values that are this many, this large or this negative fill places, and were not computed. */
const FILLING = { share: 1 / 16, from: 5e8, mask: 9000 };

/** Such as 1e6, 99999 or the largest f16. In bf16, a power of ten is rounded too. */
function isSentinel(value: number): boolean {
  const isNear = (round: number, share: number): boolean => Math.abs(value / round - 1) <= share;
  const power = 10 ** Math.round(Math.log10(value));
  const isRound = isNear(Number(value.toPrecision(1)), 1e-6) || isNear(power, 2 ** -8);
  return value === 65504 || (value >= FILLING.mask && isRound);
}

/** Values that might be loud enough to hide the errors of the others. */
export interface Loudness {
  largest: number;
  from: number;
  /** The error that is left to the others. A peak, such as a tone's, spreads its rounding over all. */
  step: number;
}

export function loudnessOf({ sum, max, largestError }: Totals, unit: number): Loudness | undefined {
  const largest = max.absRef;
  if (largest < MIN_LOUD || largestError.error <= 0) return undefined;
  const from = Number((LOUD_SHARE * largest).toPrecision(2));
  // Loud values add up to no more than their squares over `from`, which spares most tensors a pass.
  const leastQuietSum = sum.absRef - sum.refSquares / (from * unit) / unit;
  if (leastQuietSum < Infinity && MIN_CONTRAST * leastQuietSum > largest * sum.live)
    return undefined;
  const isMask = max.negativeRef >= Math.max(from, FILLING.mask);
  const isFilling =
    isMask ||
    isSentinel(largest) ||
    largest >= FILLING.from ||
    sum.refSquares / (largest * unit) ** 2 >= FILLING.share * sum.live;
  return { largest, from, step: isFilling ? 0 : 2 ** -23 * largest };
}

/**
 * Whether the values that are left without the loud ones need judging by themselves. Their size is
 * weighted by size: the lesser values of a loud channel have its errors, and keep it among the rest.
 */
export function areHidden({ sum }: Totals, unit: number, { largest, step }: Loudness): boolean {
  const size = sum.absRef > 0 ? sum.refSquares / (sum.absRef * unit) / unit : 0;
  return sum.live >= (step > 0 ? MIN_QUIET_VALUES : 1) && MIN_CONTRAST * size <= largest;
}

/** Values that reach up to the loud ones are part of one spread, and no second mask. */
export const standApart = ({ max }: Totals, { from }: Loudness): boolean =>
  max.absRef <= 0.75 * from;
