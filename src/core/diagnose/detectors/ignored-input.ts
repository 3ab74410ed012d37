import { bytesOf } from '../../dtypes/typed-view';
import { countText } from '../../protocol/number-text';
import { cast } from '../../tensor/cast';
import { readValues } from '../../tensor/read';
import { elementCount, memoryTensor, type Tensor } from '../../tensor/tensor';
import { axesOf, indexOn, type Axis, type Numbers } from '../numbers';
import type { Band } from '../regions/band';
import { axisNouns, regionText } from '../regions/text';
import { namedSizes } from '../sizes';
import { correcting, isExplained, STANDING } from '../subject';
import type { Cause, Evidence, InputEdit, Operand, StageFacts } from '../subject';

/** Fewer values are likely to be sizes, and a loop over larger ones might never end. */
const MIN_INPUT = 16;
const MAX_INPUT = 1 << 20;
/** Outputs times the length of the axis: the search runs the stage a dozen times. */
const MAX_WORK = 1 << 25;
const MAX_AXES = 4;
const MIN_LENGTH = 3;
/** Of a value's own size and the mean, so that it shows through a maximum as well as a sum. */
const KICK = 16;

/** One end of an axis of an input. */
interface End {
  input: Operand;
  axis: Axis;
  isTail: boolean;
}

const bandOf = ({ axis, isTail }: End, length: number): Band => ({
  coordinate: { kind: 'axis', ...axis },
  from: isTail ? axis.size - length : 0,
  length,
});

const isWithin = ({ axis }: End, { from, length }: Band, flat: number): boolean =>
  indexOn(axis, flat) >= from && indexOn(axis, flat) < from + length;

/** Moves the values at one end far up or down, each by an amount of its own so that none cancel. */
function kicked(end: End, length: number, sign: number): InputEdit {
  const band = bandOf(end, length);
  async function edit(tensor: Tensor): Promise<Tensor> {
    const { name, dtype, shape } = tensor;
    const values = await readValues(tensor, 0, elementCount(shape));
    const finite = values.filter(Number.isFinite);
    const mean = finite.reduce((sum, value) => sum + Math.abs(value), 0) / finite.length || 1;
    const moved = values.map((value, flat) =>
      isWithin(end, band, flat)
        ? value + sign * KICK * (Math.abs(value) + mean) * (2 + Math.sin(flat))
        : value,
    );
    return cast(memoryTensor(name, 'f64', shape, bytesOf(moved)), dtype);
  }
  return { key: ['kicked', band, sign], only: end.input.name, edit };
}

/** The axes that the output lacks come first, since a kernel loops over those. */
function endsOf({ measurement, count }: Numbers, stage: StageFacts): End[] {
  const isSummed = ({ size }: Axis): boolean => !measurement.shape.includes(size);
  const axes = stage
    .operands()
    .filter(({ role, dtype }) => role === 'read' && ['f32', 'f16', 'bf16'].includes(dtype))
    .filter(({ shape }) => elementCount(shape) >= MIN_INPUT && elementCount(shape) <= MAX_INPUT)
    .sort((a, b) => elementCount(a.shape) - elementCount(b.shape))
    .flatMap((input) =>
      axesOf(input.shape)
        .toReversed()
        .map((axis) => ({ input, axis })),
    )
    .filter(({ axis }) => axis.size >= MIN_LENGTH && axis.size * count <= MAX_WORK)
    .sort((a, b) => Number(isSummed(b.axis)) - Number(isSummed(a.axis)))
    .slice(0, MAX_AXES);
  return [true, false].flatMap((isTail) => axes.map((each) => ({ ...each, isTail })));
}

/** Bisects over the lengths that whole tiles and powers of two leave, and then over all. */
async function longest(
  size: number,
  isIgnored: (length: number) => Promise<boolean>,
): Promise<number> {
  const tiles = Array.from({ length: Math.floor(Math.log2(size)) + 1 }, (_, at) => 2 ** at);
  const usual = [
    ...new Set(tiles.flatMap((tile) => [tile, size % tile, size - tile, size >> 1])),
  ].sort((a, b) => a - b);
  let [low, high] = [1, size];
  while (high - low > 1) {
    const between = usual.filter((length) => length > low && length < high);
    const guess =
      between.at(between.length >> 1) ?? (usual.includes(low) ? low + 1 : (low + high) >> 1);
    if (await isIgnored(guess)) low = guess;
    else high = guess;
  }
  return low;
}

/** A kernel is right to skip padding, and the unused room of a cache. */
async function looksLikePadding(end: End, band: Band, evidence: Evidence): Promise<boolean> {
  const values = await readValues(await end.input.tensor(), 0, elementCount(end.input.shape));
  const skipped = values.filter((_, flat) => isWithin(end, band, flat));
  const isFilled = skipped.length > 1 && skipped.every((value) => Object.is(value, skipped[0]));
  return isFilled || namedSizes(evidence).has(end.axis.size - band.length);
}

async function ignoredAt(
  end: End,
  numbers: Numbers,
  stage: StageFacts,
  evidence: Evidence,
): Promise<Cause | undefined> {
  const { got, ref } = numbers.measurement.job.pair;
  async function isSame(tensor: Tensor, other: Tensor | undefined): Promise<boolean> {
    if (!other) return false;
    const [before, after] = await Promise.all(
      [tensor, other].map((each) => readValues(each, 0, numbers.count)),
    );
    return before.every((value, at) => Object.is(value, after[at]));
  }
  const isIgnored = async (length: number, sign = 1): Promise<boolean> =>
    isSame(got, await stage.rerun({ editInputs: kicked(end, length, sign) }));
  if (!(await isIgnored(1))) return undefined;
  const length = await longest(end.axis.size, isIgnored);
  if (!(await isIgnored(length, -1))) return undefined;

  const band = bandOf(end, length);
  const axes = axesOf(end.input.shape);
  const isAll = length === end.axis.size - 1 && (await isIgnored(end.axis.size));
  const place = isAll ? '' : ` in ${regionText({ bands: [band], joined: 'all' }, axes)}`;
  const used = `${countText(end.axis.size - length)} of ${countText(end.axis.size)} ${axisNouns(axes, end.axis)[1]}`;
  const claim = `The kernel ignores ${end.input.name}${place}: other values there change no bit of the output`;
  const moved = await stage.referenceFor(kicked(end, length, 1));
  if (moved) {
    if (await isSame(ref, moved)) return undefined;
    const message = `${claim}, and do change the reference.`;
    return { kind: 'region', message, standing: STANDING.confined, isLastResort: true };
  }
  if (isAll || (await looksLikePadding(end, band, evidence))) return undefined;
  const message = `${claim}. If the reference uses more than ${used}, that is the fault.`;
  return { kind: 'note', message, standing: STANDING.partial };
}

/** A loop that stops early or starts late leaves errors everywhere, with no pattern of their own. */
export const ignoredInput = correcting(async (numbers, evidence) => {
  const { stage } = evidence;
  if (!stage || isExplained(evidence) || numbers.count > MAX_INPUT) return undefined;
  for (const end of endsOf(numbers, stage)) {
    const cause = await ignoredAt(end, numbers, stage, evidence);
    if (cause) return cause;
  }
  return undefined;
});
