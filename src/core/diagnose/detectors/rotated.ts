import { elementCount } from '../../tensor/tensor';
import { isGross, isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { divisorsOf } from '../sizes';
import { correcting, isUnderstood, STANDING, type Cause, type StageFacts } from '../subject';
import { judge, test } from '../trial';

const MAX_DISTANCE = 1024;
const MIN_WRONG = 16;
/** Behind a region of up to this share of the tensor. */
const BREADTH = 0.5;

/** In blocks of twice the `distance`, each value of the first half has a partner in the second. */
const partnerOf = ({ flat }: Sample, at: number, distance: number): number => {
  const step = Math.floor(flat[at] / distance) % 2 === 0 ? distance : -distance;
  return flat[at + step] === flat[at] + step ? at + step : -1;
};

const lengthAt = (sample: Sample, values: Float64Array, at: number, distance: number): number =>
  Math.sqrt(values[at] ** 2 + values[partnerOf(sample, at, distance)] ** 2);

/** One element of `values`, with its pair stretched to the length that it has in `model`. */
function stretched(
  sample: Sample,
  values: Float64Array,
  model: Float64Array,
  at: number,
  distance: number,
): number {
  const length = lengthAt(sample, values, at, distance);
  const wanted = lengthAt(sample, model, at, distance);
  return length === 0 ? wanted : (values[at] * wanted) / length;
}

/** The distances at which pairs of `values` seem to be as long as those of `model`. */
function likelyDistances(numbers: Numbers, values: Float64Array, model: Float64Array): number[] {
  const { glance, lineLength } = numbers;
  return divisorsOf(lineLength / 2)
    .filter((distance) => distance <= MAX_DISTANCE)
    .filter((distance) =>
      numbers.isPromising(({ at, got }) => {
        const change =
          lengthAt(glance, values, at, distance) - lengthAt(glance, model, at, distance);
        // Lengths differ less than values do, even by chance.
        return got + 4 * change;
      }),
    );
}

const pairsText = (distance: number): string =>
  distance === 1 ? 'neighbours' : `columns that are ${distance} apart`;

async function wrongAngles(numbers: Numbers): Promise<Cause | undefined> {
  for (const distance of likelyDistances(numbers, numbers.glance.got, numbers.glance.ref)) {
    const sample = await numbers.wide();
    const ref = sample.got.map((_, at) => stretched(sample, sample.got, sample.ref, at, distance));
    const support = await test(
      numbers,
      sample,
      { ref },
      { everywhere: true, minMended: MIN_WRONG },
    );
    if (support?.standing !== STANDING.proven) continue;
    const claim = `Pairs of ${pairsText(distance)} have the right length and the wrong angle, as from a wrong position, frequency or sign in a rotation.`;
    const message = `${claim} ${support.sentence('Turning each pair back')}`;
    return { kind: 'shifted', message, standing: STANDING.confined, breadth: BREADTH };
  }
  return undefined;
}

/** The distance of the pairs that one side has rotated, going by the lengths that they had in the input. */
async function pairingOf(
  numbers: Numbers,
  side: 'got' | 'ref',
  input: Float64Array,
): Promise<number | undefined> {
  const { glance } = numbers;
  const values = glance[side];
  for (const distance of likelyDistances(numbers, values, input)) {
    const ref = values.map((_, at) => stretched(glance, values, input, at, distance));
    if ((await judge(numbers, glance, { got: values, ref })).passes) return distance;
  }
  return undefined;
}

async function wrongPairs(numbers: Numbers, stage: StageFacts): Promise<Cause | undefined> {
  for (const operand of stage.operands()) {
    if (elementCount(operand.shape) !== numbers.count) continue;
    const input = await numbers.glance.valuesOf(await operand.tensor());
    const wanted = await pairingOf(numbers, 'ref', input);
    const found = wanted && (await pairingOf(numbers, 'got', input));
    if (!found || found === wanted) continue;
    const claim = `The kernel rotates pairs of ${pairsText(found)}, and the reference pairs of ${pairsText(wanted)}`;
    const message = `${claim}: on each side, those pairs keep the length that they have in ${operand.name}.`;
    return { kind: 'permuted', message, standing: STANDING.confined, breadth: BREADTH };
  }
  return undefined;
}

/** Rotary embeddings and complex phases, with the wrong angles or the wrong pairs. */
export const rotated = correcting(async (numbers, evidence) => {
  const { lineLength, glance } = numbers;
  if (lineLength % 2 !== 0 || glance.wrong.length < MIN_WRONG) return undefined;
  // Changed signs keep every length, and say nothing of pairs.
  if (!isVaried(numbers) || !isGross(numbers) || numbers.isPromising(({ ref }) => -ref))
    return undefined;
  const angles = await wrongAngles(numbers);
  const { stage } = evidence;
  return angles ?? (stage && !isUnderstood(evidence) ? wrongPairs(numbers, stage) : undefined);
});
