import type { FloatGrid } from '../../compare/float-grid';
import { figureText } from '../../protocol/number-text';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { STANDING, type Cause } from '../subject';
import { backedBy, test } from '../trial';

/** Fewer values share a step by chance, or because the output is only zeros and ones. */
const MIN_DISTINCT = 8;
/** The large value is rounded once, or a few times while terms are added to it. */
const MAX_STEPS = [0.51, 4];
/** Rounding to nearest errs both ways. A dropped fraction errs down, or towards zero. */
const MAX_BIAS = 0.5;
/** Values near 1 are all multiples of f32's own step there, and need no large value for that. */
const MIN_COARSENESS = 4;

/** The largest power of two of which every value is a multiple. Some value must not be 0. */
function commonStep(values: readonly number[]): number {
  let step = 2 ** Math.min(1023, Math.ceil(Math.log2(Math.max(...values.map(Math.abs)))));
  for (const value of values) while (value % step !== 0) step /= 2;
  return step;
}

/** The most steps that a value is off, or Infinity unless all look rounded to the grid. */
function stepsOff({ got, ref, isLive, length }: Sample, step: number): number {
  let [most, error, upward, outward] = [0, 0, 0, 0];
  for (let at = 0; at < length; at++) {
    if (isLive[at] === 0) continue;
    if (got[at] % step !== 0) return Infinity;
    const delta = got[at] - ref[at];
    most = Math.max(most, Math.abs(delta) / step);
    error += Math.abs(delta);
    upward += delta;
    outward += delta * Math.sign(ref[at]);
  }
  return Math.max(Math.abs(upward), Math.abs(outward)) <= MAX_BIAS * error ? most : Infinity;
}

/**
 * `(x + bias) - bias` leaves x on the grid of the bias: steps of one size, where a float's own grow
 * with its value. No looser limit is proposed, since the kernel need not lose these digits.
 */
export async function coarseGrid(numbers: Numbers, grid: FloatGrid): Promise<Cause | undefined> {
  const { probes, measurement } = numbers;
  const values = probes.map(({ got }) => got);
  if (new Set(values).size < MIN_DISTINCT) return undefined;
  const step = commonStep(values);
  const large = step * 2 ** grid.mantissaBits;
  if (large < MIN_COARSENESS * measurement.totals.max.absRef) return undefined;
  // Where the reference is on the grid too, as counts are, an error of a step is no rounding.
  if (probes.some(({ ref }) => ref % step === 0)) return undefined;
  const sample = await numbers.wide();
  const off = stepsOff(sample, step);
  const steps = MAX_STEPS.find((most) => off <= most);
  if (steps === undefined) return undefined;
  const ref = sample.forgiving((got, wanted) => Math.abs(got - wanted) <= steps * step);
  const support = await test(numbers, sample, { ref }, { everywhere: true });
  if (support?.standing !== STANDING.proven) return undefined;
  const size = `2^${Math.log2(step)} = ${figureText(step)}`.replace('^-', '^−');
  const claim =
    steps < 1
      ? `The values are the reference's, rounded to multiples of ${size}`
      : `The values are multiples of ${size}, each within ${Math.ceil(off)} such steps of the reference`;
  const cause = `as if a value of ${figureText(large)} to ${figureText(2 * large)} had been added and taken off again`;
  const message = `${claim}, ${cause}. ${support.sentence('Allowing for that')}`;
  return { kind: 'precision', message, ...backedBy(support) };
}
