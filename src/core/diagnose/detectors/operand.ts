import { DTYPES } from '../../dtypes';
import { factorText, namingTolerance, recognisedFactor } from '../factor-names';
import { isGross, isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { namedSizes } from '../sizes';
import { spreadsOf, type Spread } from '../spread';
import {
  correcting,
  isExplained,
  STANDING,
  type Cause,
  type Detector,
  type Operand,
} from '../subject';
import { backedBy, test, testBest } from '../trial';

const MAX_OPERANDS = 8;
const SAME_AMOUNT = 0.02;
const MIN_FACTOR = 1e-3;

interface Relation {
  kind: Cause['kind'];
  /** What the kernel gives if the relation holds. */
  predict(ref: number, operand: number): number;
  claim: string;
}

/** How many times a part of the values the output has too much, by least squares over the wrong ones. */
function surplusOf({ got, ref, wrong }: Sample, partAt: (at: number) => number): number {
  let [products, squares] = [0, 0];
  for (const at of wrong) {
    products += (got[at] - ref[at]) * partAt(at);
    squares += partAt(at) ** 2;
  }
  return products / squares;
}

const nameOf = ({ name, role }: Operand): string =>
  role === 'held' ? `what ${name} held before` : name;

/** `seen` is the operand at each element of the glance. */
type Relations = (operand: Operand, seen: Float64Array, numbers: Numbers) => Relation[];

const ofOperand: Relations = (operand, seen, { glance }) => {
  const surplus = surplusOf(glance, (at) => seen[at]);
  const it = nameOf(operand);
  const isWhole = Math.abs(Math.abs(surplus) - 1) < SAME_AMOUNT;
  const term = (amount: number, claim: string): Relation => ({
    kind: 'shifted',
    predict: (ref, operand) => ref + amount * operand,
    claim,
  });
  const whole = term(
    Math.sign(surplus),
    surplus < 0 ? `The values lack a term: ${it}.` : `The values have a term too many: ${it}.`,
  );
  const copy: Relation = {
    kind: 'note',
    predict: (_, operand) => operand,
    claim: `The values are those of ${it}, unchanged.`,
  };
  const direction = surplus > 0 ? 'high' : 'low';
  return [
    ...(isWhole ? [whole] : []),
    {
      kind: 'scaled',
      predict: (ref, operand) => ref / operand,
      claim: `The values lack a factor: ${it}.`,
    },
    {
      kind: 'scaled',
      predict: (ref, operand) => ref * operand,
      claim: `The values have a factor too many: ${it}.`,
    },
    // Values that were left as they were count as unwritten.
    ...(operand.role === 'held' ? [] : [copy]),
    term(
      surplus,
      `The values are too ${direction} by ${factorText(Math.abs(surplus))} times ${it}.`,
    ),
  ];
};

const ofRest: Relations = (operand, seen, numbers) => {
  const { glance, subject } = numbers;
  const factor = 1 + surplusOf(glance, (at) => glance.ref[at] - seen[at]);
  if (!(Math.abs(factor) > MIN_FACTOR)) return [];
  const name = recognisedFactor(
    factor,
    namingTolerance(numbers),
    namedSizes({ ...subject, numbers }),
  );
  return [
    {
      kind: 'scaled',
      predict: (ref, term) => term + factor * (ref - term),
      claim: `What is added to ${nameOf(operand)} is the reference's times ${name ?? factorText(factor)}.`,
    },
  ];
};

async function relate(
  numbers: Numbers,
  operand: Operand,
  spread: Spread,
  relationsOf: Relations,
): Promise<Cause | undefined> {
  const seen = await spread(numbers.glance);
  // Some multiple of a constant is any offset or factor.
  if (new Set(numbers.probes.map(({ at }) => seen[at])).size < 2) return undefined;
  const relations = relationsOf(operand, seen, numbers).filter((relation) =>
    numbers.isPromising(({ at, ref }) => relation.predict(ref, seen[at])),
  );
  const best = await testBest(numbers, relations, async (sample, relation) => {
    const values = sample === numbers.glance ? seen : await spread(sample);
    const ref = sample.ref.map((value, at) => relation.predict(value, values[at]));
    const support = await test(numbers, sample, { ref }, { everywhere: true });
    return support && { relation, support };
  });
  if (best?.support.standing !== STANDING.proven) return undefined;
  const { relation, support } = best;
  const unused = operand.role === 'unused' ? ' The kernel declares it, and never uses it.' : '';
  return {
    kind: relation.kind,
    message: `${relation.claim} ${support.sentence('Allowing for that')}${unused}`,
    ...backedBy(support),
  };
}

const relating = (relationsOf: Relations): Detector =>
  correcting(async (numbers, { stage }) => {
    if (!stage || !isVaried(numbers) || !isGross(numbers)) return undefined;
    // A constant output lacks every term.
    if (numbers.probes.every(({ got }) => got === numbers.probes[0].got)) return undefined;
    const candidates = stage
      .operands()
      .filter(({ dtype }) => DTYPES[dtype].blockElements === 1)
      .flatMap((each) => spreadsOf(numbers, each).map((spread) => [each, spread] as const));
    for (const [each, spread] of candidates.slice(0, MAX_OPERANDS)) {
      const cause = await relate(numbers, each, spread, relationsOf);
      if (cause) return cause;
    }
    return undefined;
  });

/** One of the stage's own tensors was left out or counted twice, such as a bias, residual or gate. */
export const operand = relating(ofOperand);

/** All but one term has a wrong factor. Many a simpler fault can be put that way too. */
export const besideOperand: Detector = async (evidence) =>
  isExplained(evidence) ? undefined : relating(ofRest)(evidence);
