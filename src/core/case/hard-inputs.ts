import type { HardInputs } from '../protocol/sweep';
import type { Draw } from './random';

export interface Hardening {
  /** The tensor ends up as f16, whose range is small. */
  isHalf: boolean;
  /** The length of the last axis. */
  lineLength: number;
  lines: number;
  /** The size of an ordinary value. */
  unit: number;
  /** The sign of all ordinary values, or 0 where they take both. */
  sign: number;
}

type Harden = (next: Draw, settings: Hardening) => (index: number) => number;

/** What `masked` puts wherever a value must not count: large in every float type, and finite. */
export const MASKED_VALUE = 1e4;

/** Each bends ordinary values, and keeps to their sign where they have only one. */
export const HARDENINGS: Record<Exclude<HardInputs, 'masked'>, Harden> = {
  // An exponential overflows, and a sum of squares does not.
  huge:
    (next, { isHalf }) =>
    () =>
      next() * (isHalf ? 16 : 1e3),
  // Squares fall below the usual epsilons.
  tiny:
    (next, { isHalf }) =>
    () =>
      next() * (isHalf ? 1e-3 : 1e-4),
  // Ordinary lines lie between, since a result of nothing but subnormals could be compared with nothing.
  subnormal:
    (next, { isHalf, lineLength, lines, unit }) =>
    (index) => {
      const isSmall = (lines > 1 ? Math.floor(index / lineLength) : index) % 2 === 1;
      return next() * (isSmall ? 2 ** (isHalf ? -18 : -130) / unit : 1);
    },
  // Differences cancel in lines with one large offset, and sums in those where it changes sign.
  cancelling:
    (next, { isHalf, lineLength, unit, sign }) =>
    (index) => {
      const isOddLine = Math.floor(index / lineLength) % 2 === 1;
      const turns = isOddLine && index % lineLength >= lineLength / 2;
      return next() + unit * (isHalf ? 8 : 64) * (sign || (turns ? -1 : 1));
    },
  constant(next) {
    const value = next();
    return () => value;
  },
};
