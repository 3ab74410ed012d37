import { DTYPES } from '../dtypes';
import { limitText, roundUpLimit } from '../protocol/number-text';
import type { Assessment } from '.';
import type { Pair } from './pair';
import { relativeForElements, relativeForSums } from './reasons';
import { PRECISION_LIMITS, resolveRules } from './rules';

/** Another adapter rounds otherwise, so a variant this close to the kernel's own error is no fault. */
export const ROUNDING_FACTOR = 4;
/** The most room that a limit above the default leaves for that. */
const HEADROOM = 8;
/** No declared precision explains an error past this. */
const LARGEST_ROUNDING = 2.5 * PRECISION_LIMITS.q8;

/** The pair under a limit of 0, where the comparator works out how much each value would need. */
export function withoutSlack(pair: Pair): Pair {
  const { precision, nonFinite, subnormals, zeros } = pair.limits;
  return { ...pair, limits: { relL1: 0, precision, nonFinite, subnormals, zeros } };
}

/** The least `relL1` that passes a pair, from its assessment `withoutSlack`. */
export function neededLimit({ overall: measurement }: Assessment): number {
  if (!measurement) return Infinity;
  const { nonFinite, unwritten, readsOutput, missingNan } = measurement.totals.sum;
  const needed = Math.max(relativeForSums(measurement), relativeForElements(measurement));
  return nonFinite + unwritten + readsOutput + missingNan > 0 || Number.isNaN(needed)
    ? Infinity
    : needed;
}

/** Undefined for types that are compared for equality. */
export function floatScale({ got, ref }: Pair): { rounding: number; standard: number } | undefined {
  const { defaultRelative } = resolveRules(got.dtype, ref.dtype, {});
  const traits = DTYPES[got.dtype];
  if (defaultRelative === null || traits.kind !== 'float') return undefined;
  return { rounding: 2 ** -(traits.mantissaBits + 1), standard: defaultRelative };
}

/**
 * Halfway between right and wrong on a logarithmic scale, but no looser than the default unless the
 * kernel needs it. `floor` is the observed error, or one rounding where that is more.
 */
export function proposeLimit(
  floor: number,
  standard: number,
  nearest = Infinity,
): { proposed: number | null; remark?: string } {
  if (floor > LARGEST_ROUNDING)
    return { proposed: null, remark: 'That is no rounding error. Fix the kernel, not the limit.' };
  const proposed = roundUpLimit(
    Math.min(Math.sqrt(floor * nearest), Math.max(standard, HEADROOM * floor)),
  );
  if (floor <= standard) return { proposed };
  const remark = `The kernel misses the default of ${limitText(standard)}. Take this only if its arithmetic is meant to be so coarse.`;
  return { proposed, remark };
}
