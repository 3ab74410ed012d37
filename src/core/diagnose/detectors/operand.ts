import { DTYPES } from '../../dtypes';
import { readValues } from '../../tensor/read';
import { elementCount } from '../../tensor/tensor';
import { factorText } from '../factor-names';
import { isGross, isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { correcting, STANDING, type Cause, type Operand } from '../subject';
import { backedBy, test, testBest } from '../trial';

const MAX_OPERANDS = 8;
/** An operand that is no larger than the row must be read whole. */
const MAX_BROADCAST = 1 << 20;
const SAME_AMOUNT = 0.02;

/** The operand's value for each element of a sample. */
type Spread = (sample: Sample) => Promise<Float64Array>;

interface Relation {
  kind: Cause['kind'];
  /** What the kernel gives if the relation holds. */
  predict(ref: number, operand: number): number;
  claim: string;
}

/** As it is, or repeated over the leading axes as a bias is, or over the last ones as a row's scale is. */
function spreadsOf({ count, axes }: Numbers, operand: Operand): Spread[] {
  const size = elementCount(operand.shape);
  if (size === count) return [async (sample) => sample.valuesOf(await operand.tensor())];
  const by =
    (place: (flat: number) => number): Spread =>
    async ({ flat }) => {
      const values = await readValues(await operand.tensor(), 0, size);
      return flat.map((each) => values[place(each)]);
    };
  if (size === 1 || size > MAX_BROADCAST) return [];
  return axes.flatMap((axis, at) => [
    ...(size === axis.size * axis.stride ? [by((flat) => flat % size)] : []),
    ...(axis.stride > 1 && (size === count / axis.stride || (at > 0 && size === axis.size))
      ? [by((flat) => Math.floor(flat / axis.stride) % size)]
      : []),
  ]);
}

/** How many times the operand the output has too much, by least squares over the wrong values. */
function surplusOf({ got, ref, wrong }: Sample, values: Float64Array): number {
  let [products, squares] = [0, 0];
  for (const at of wrong) {
    products += (got[at] - ref[at]) * values[at];
    squares += values[at] * values[at];
  }
  return products / squares;
}

function relationsOf({ name, role }: Operand, surplus: number): Relation[] {
  const it = role === 'held' ? `what ${name} held before` : name;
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
    ...(role === 'held' ? [] : [copy]),
    term(
      surplus,
      `The values are too ${direction} by ${factorText(Math.abs(surplus))} times ${it}.`,
    ),
  ];
}

async function relate(
  numbers: Numbers,
  operand: Operand,
  spread: Spread,
): Promise<Cause | undefined> {
  const seen = await spread(numbers.glance);
  // Some multiple of a constant is any offset or factor.
  if (new Set(numbers.probes.map(({ at }) => seen[at])).size < 2) return undefined;
  const relations = relationsOf(operand, surplusOf(numbers.glance, seen)).filter((relation) =>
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

/** One of the stage's own tensors was left out or counted twice, such as a bias, residual or gate. */
export const operand = correcting(async (numbers, { stage }) => {
  if (!stage || !isVaried(numbers) || !isGross(numbers)) return undefined;
  const candidates = stage
    .operands()
    .filter(({ dtype }) => DTYPES[dtype].blockElements === 1)
    .flatMap((each) => spreadsOf(numbers, each).map((spread) => [each, spread] as const));
  for (const [each, spread] of candidates.slice(0, MAX_OPERANDS)) {
    const cause = await relate(numbers, each, spread);
    if (cause) return cause;
  }
  return undefined;
});
