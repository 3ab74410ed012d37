import { factorText, recognisedFactor } from '../factor-names';
import { fitAll, fitByGroup, fitLine, isGross, isVaried, testAmount, type Model } from '../groups';
import type { Numbers } from '../numbers';
import { namedSizes } from '../sizes';
import { correcting, STANDING, type Cause } from '../subject';
import { backedBy, valuesText } from '../trial';

const FACTOR: Model = {
  numerator: (got, ref) => got * ref,
  denominator: (ref) => ref * ref,
  apply: (ref, factor) => ref * factor,
  undo: (got, factor) => got / factor,
};

/** Standard errors that a fitted factor may lie from its true value. */
const ERRORS = 4;
const MIN_LINE_POINTS = 4;
const MIN_SLOPE = 0.01;
/** A factor for each row ranks behind a region of up to this share of the tensor. */
const GROUP_BREADTH = 0.5;

async function byOneFactor(
  numbers: Numbers,
  sizes: Map<number, string>,
): Promise<Cause | undefined> {
  const fit = fitAll(numbers, FACTOR);
  if (!fit?.amount) return undefined;
  const { amount, error } = fit;
  // A constant is rounded to the type of the arithmetic.
  const rounding = Math.max(1e-6, (numbers.measurement.job.rules.defaultRelative ?? 0) / 4);
  const name = recognisedFactor(amount, rounding + (ERRORS * error) / Math.abs(amount), sizes);
  // Some factor turns any one value into any other.
  if (!name && !isVaried(numbers)) return undefined;
  const support = await testAmount(numbers, FACTOR, amount, { minMended: 1 });
  if (!support) return undefined;
  const claim = `${valuesText(support)} are the reference's times ${name ?? factorText(amount)}.`;
  return {
    kind: 'scaled',
    message: `${claim} ${support.sentence('Dividing by it')}`,
    ...backedBy(support),
  };
}

async function byLine(numbers: Numbers): Promise<Cause | undefined> {
  if (numbers.variety < MIN_LINE_POINTS || !isGross(numbers)) return undefined;
  const { slope, offset } = fitLine(numbers.glance);
  // A slope of 1 is an offset alone, and one of 0 is no relation at all.
  if (!(Math.min(Math.abs(slope), Math.abs(slope - 1)) > MIN_SLOPE)) return undefined;
  if (!numbers.isPromising(({ ref }) => slope * ref + offset)) return undefined;
  const model = { ...FACTOR, undo: (got: number) => (got - offset) / slope };
  const support = await testAmount(numbers, model, slope, { everywhere: true });
  if (support?.standing !== STANDING.proven) return undefined;
  const claim = `The values are the reference's times ${factorText(slope)}, ${offset > 0 ? 'plus' : 'less'} ${factorText(Math.abs(offset))}.`;
  return {
    kind: 'scaled',
    message: `${claim} ${support.sentence('Undoing that')}`,
    ...backedBy(support),
  };
}

async function byGroup(numbers: Numbers, sizes: Map<number, string>): Promise<Cause | undefined> {
  const fit = isVaried(numbers) ? await fitByGroup(numbers, FACTOR, [...sizes.keys()]) : undefined;
  if (!fit) return undefined;
  const { noun, least, greatest, support } = fit;
  const claim = `Each ${noun} is the reference's times one factor per ${noun.split(' ')[0]}, from ${factorText(least)} to ${factorText(greatest)}.`;
  return {
    kind: 'scaled',
    message: `${claim} ${support.sentence('Dividing by them')}`,
    ...backedBy(support),
    ...(support.standing === STANDING.proven && {
      standing: STANDING.confined,
      breadth: GROUP_BREADTH,
    }),
  };
}

export const scaled = correcting(async (numbers, evidence) => {
  // No division brings a zero back.
  if (numbers.probes.every(({ got }) => got === 0)) return undefined;
  const sizes = namedSizes(evidence);
  const one = await byOneFactor(numbers, sizes);
  if (one && one.standing < STANDING.partial) return one;
  const several = (await byLine(numbers)) ?? (await byGroup(numbers, sizes));
  return several && (!one || several.standing < one.standing) ? several : one;
});
