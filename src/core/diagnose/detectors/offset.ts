import { fitAll, fitByGroup, isGross, isVaried, testAmount, type Model } from '../groups';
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

/** Shifted in value, as by a lost bias, zero point, mean or carry. */
export const offset = correcting(async (numbers, evidence) => {
  if (
    !isVaried(numbers) ||
    !isGross(numbers) ||
    evidence.found.some(({ kind }) => kind === 'scaled')
  )
    return undefined;
  const one = fitAll(numbers, OFFSET);
  if (one) {
    const support = await testAmount(numbers, OFFSET, one.amount, { everywhere: true });
    // One offset on a part of the row is for the region to tell.
    if (support?.standing !== STANDING.proven) return undefined;
    const message = `Every value is ${offsetText(one.amount)}. ${support.sentence('Taking that off')}`;
    return { kind: 'shifted', message, ...backedBy(support) };
  }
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
