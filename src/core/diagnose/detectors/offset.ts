import { fitAll, fitByGroup, isGross, isVaried, testAmount, type Model } from '../groups';
import type { Numbers } from '../numbers';
import { namedSizes } from '../sizes';
import { correcting, STANDING } from '../subject';
import { backedBy } from '../trial';

const OFFSET: Model = {
  numerator: (got, ref) => got - ref,
  denominator: () => 1,
  apply: (ref, offset) => ref + offset,
  undo: (got, offset) => got - offset,
};

/** Behind any region, and behind a correction of the wrong values alone. */
const GROUP_BREADTH = 2;

const amountText = (amount: number): string =>
  String(Number(amount.toPrecision(5))).replace(/^-/, '−');

export const offsetText = (amount: number): string =>
  `${amountText(Math.abs(amount))} too ${amount > 0 ? 'high' : 'low'}`;

const isWorthFitting = (numbers: Numbers): boolean => isVaried(numbers) && isGross(numbers);

/** Shifted in value, as by a lost bias or zero point. On a ramp, that also looks like a move. */
export const offset = correcting(async (numbers) => {
  const one = isWorthFitting(numbers) ? fitAll(numbers, OFFSET) : undefined;
  if (!one) return undefined;
  const support = await testAmount(numbers, OFFSET, one.amount, { everywhere: true });
  if (support?.standing !== STANDING.proven) return undefined;
  const message = `Every value is ${offsetText(one.amount)}. ${support.sentence('Taking that off')}`;
  return { kind: 'shifted', message, ...backedBy(support) };
});

/** As by a lost mean or carry. */
export const offsetByGroup = correcting(async (numbers, evidence) => {
  if (evidence.found.some(({ kind }) => kind === 'scaled')) return undefined;
  // One offset on a part of the row is for the region to tell.
  if (!isWorthFitting(numbers) || fitAll(numbers, OFFSET)) return undefined;
  const fit = await fitByGroup(numbers, OFFSET, [...namedSizes(evidence).keys()]);
  if (fit?.support.standing !== STANDING.proven) return undefined;
  const claim = `Each ${fit.noun} is off by a constant of its own, from ${amountText(fit.least)} to ${amountText(fit.greatest)}.`;
  return {
    kind: 'shifted',
    message: `${claim} ${fit.support.sentence('Taking those off')}`,
    standing: STANDING.confined,
    breadth: GROUP_BREADTH,
  };
});
