import { percentText } from '../../protocol/number-text';
import type { Numbers } from '../numbers';
import { isExplained, STANDING, type Cause, type Evidence } from '../subject';
import { backedBy, test } from '../trial';

/** Truncation and rounding part in about half of all values. */
const SHARE = { least: 0.3, most: 0.7 };
const MIN_WRONG = 16;
/** With fewer different values, a step of 1 is any fault at all. */
const MIN_VARIETY = 8;

/** By the way that the output is off: its step from a reference value. */
const STEPS: Record<string, (ref: number) => number> = {
  'too low, as if rounded down': () => -1,
  'too high, as if rounded up': () => 1,
  'too near to 0, as if truncated': (ref) => -Math.sign(ref),
};

/** The wrong rounding mode in a quantiser. That is a fault, so no looser limit is proposed. */
export async function wholeSteps(numbers: Numbers, evidence: Evidence): Promise<Cause | undefined> {
  const { probes, variety, measurement } = numbers;
  if (probes.length < MIN_WRONG || variety < MIN_VARIETY || isExplained(evidence)) return undefined;
  const fits = (step: (ref: number) => number, got: number, ref: number): boolean =>
    Number.isInteger(ref) && got - ref === step(ref);
  const way = Object.entries(STEPS).find(([, step]) =>
    probes.every(({ got, ref }) => fits(step, got, ref)),
  );
  const share = measurement.mismatches.count / measurement.totals.sum.count;
  if (!way || share < SHARE.least || share > SHARE.most) return undefined;
  const sample = await numbers.wide();
  const ref = sample.forgiving((got, wanted) => fits(way[1], got, wanted));
  const support = await test(numbers, sample, { ref }, { everywhere: true });
  if (support?.standing !== STANDING.proven) return undefined;
  const claim = `${percentText(share)} of these whole numbers are 1 ${way[0]}.`;
  return {
    kind: 'precision',
    message: `${claim} ${support.sentence('Allowing for that')}`,
    ...backedBy(support),
    isLastResort: true,
  };
}
