import type { Totals } from './totals';

/** Smaller values that stand out are ordinary, as the ones of an identity matrix are. */
const MIN_LOUD = 64;
/** Of the largest magnitude. Three masks that were added up are still loud together. */
const LOUD_SHARE = 0.3;
/** The other values are hidden where the largest is this many times their size. */
const MIN_CONTRAST = 32;
const MIN_QUIET_VALUES = 4;
/** Beside a peak that is too small for a mask, such as a tone's, values this small are its noise. */
const NOISE = { share: 2 ** -23, below: 9000 };

/** The magnitude from which values might be loud enough to hide the errors of the others. */
export function loudFrom({ sum, max, largestError }: Totals, unit: number): number | undefined {
  if (max.absRef < MIN_LOUD || largestError.error <= 0) return undefined;
  const from = Number((LOUD_SHARE * max.absRef).toPrecision(2));
  // Loud values add up to no more than their squares over `from`, which spares most tensors a pass.
  const leastQuietSum = sum.absRef - sum.refSquares / (from * unit) / unit;
  const isEven = leastQuietSum < Infinity && MIN_CONTRAST * leastQuietSum > max.absRef * sum.live;
  return isEven ? undefined : from;
}

/**
 * Whether the values that are left without the loud ones need judging by themselves. Their size is
 * weighted by size: the lesser values of a loud channel have its errors, and keep it among the rest.
 */
export function areHidden({ sum }: Totals, unit: number, largest: number): boolean {
  const size = sum.absRef > 0 ? sum.refSquares / (sum.absRef * unit) / unit : 0;
  const isNoise = largest < NOISE.below && size <= NOISE.share * largest;
  return sum.live >= MIN_QUIET_VALUES && MIN_CONTRAST * size <= largest && !isNoise;
}

/** Values that reach up to the loud ones are part of one spread, and no second mask. */
export const standApart = ({ max }: Totals, from: number): boolean => max.absRef <= 0.75 * from;
