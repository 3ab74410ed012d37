import { DTYPES } from '../../dtypes';
import { countText } from '../../protocol/number-text';
import { readValues } from '../../tensor/read';
import { elementCount, type Tensor } from '../../tensor/tensor';
import { MASK_VALUE } from '../../compare/rules';
import { editableInputs } from '../experiments';
import { bandAtEnd, kicked } from '../kicks';
import { axesOf, type Axis, type Numbers } from '../numbers';
import { bandHolds, type Band } from '../regions/band';
import { regionText } from '../regions/text';
import { namedSizes } from '../sizes';
import { correcting, isUnderstood, STANDING } from '../subject';
import type { Cause, Evidence, Operand, StageFacts } from '../subject';

const MAX_AXES = 4;
const MIN_LENGTH = 3;
const MAX_READ = 1 << 20;

/** One end of an axis of an input. */
interface End {
  input: Operand;
  axis: Axis;
  isTail: boolean;
}

/** The axes that the output lacks come first, since a kernel loops over those. */
function endsOf(numbers: Numbers, stage: StageFacts): End[] {
  const isSummed = ({ size }: Axis): boolean => !numbers.measurement.shape.includes(size);
  const axes = editableInputs(numbers, stage)
    .filter(({ dtype }) => ['f32', 'f16', 'bf16'].includes(dtype))
    .flatMap((input) =>
      axesOf(input.shape)
        .toReversed()
        .map((axis) => ({ input, axis })),
    )
    .filter(({ axis }) => axis.size >= MIN_LENGTH)
    .sort((a, b) => Number(isSummed(b.axis)) - Number(isSummed(a.axis)))
    .slice(0, MAX_AXES);
  return [true, false].flatMap((isTail) => axes.map((each) => ({ ...each, isTail })));
}

/** Whether an operand gives a reason to skip the band: indices, lengths, a mask, zeros or padding. */
async function excuses(operand: Operand, { size }: Axis, band: Band): Promise<boolean> {
  const { dtype, shape } = operand;
  const count = Math.min(elementCount(shape), MAX_READ);
  const values = await readValues(await operand.tensor(), 0, count);
  if (DTYPES[dtype].kind === 'int') return values.every((value) => value <= size);
  return axesOf(shape).some((axis) => {
    if (axis.size !== size) return false;
    const along: Band = { ...band, coordinate: { kind: 'axis', ...axis } };
    const skipped = values.filter((_, flat) => bandHolds(along, flat));
    const isFilled = skipped.length > 1 && skipped.every((value) => Object.is(value, skipped[0]));
    return isFilled || skipped.every((value) => value === 0 || value <= MASK_VALUE);
  });
}

/** Without a reference that can be made again, nothing shows that the band should count. */
async function mayBeMeant(
  { axis }: End,
  band: Band,
  stage: StageFacts,
  evidence: Evidence,
): Promise<boolean> {
  if (!band.period && namedSizes(evidence).has(axis.size - band.length)) return true;
  for (const operand of stage.operands())
    if (operand.role === 'read' && (await excuses(operand, axis, band))) return true;
  return false;
}

async function ignoredAt(
  end: End,
  numbers: Numbers,
  stage: StageFacts,
  evidence: Evidence,
): Promise<Cause | undefined> {
  const { input, axis, isTail } = end;
  const { got, ref } = numbers.measurement.job.pair;
  async function isSame(tensor: Tensor, other: Tensor | undefined): Promise<boolean> {
    if (!other) return false;
    const [before, after] = await Promise.all(
      [tensor, other].map((each) => readValues(each, 0, numbers.count)),
    );
    return before.every((value, at) => Object.is(value, after[at]));
  }
  const isIgnored = async (band: Band, sign = 1): Promise<boolean> =>
    isSame(got, await stage.rerun({ editInputs: kicked(input.name, band, sign) }));
  const band = await bandAtEnd(axis, isTail, isIgnored);
  if (!band || !(await isIgnored(band, -1))) return undefined;

  const place = regionText({ bands: [band], joined: 'all' }, axesOf(input.shape));
  const claim = `The kernel ignores ${input.name} in ${place}: other values there change no bit of the output`;
  const moved = await stage.referenceFor(kicked(input.name, band, 1));
  if (moved) {
    if (await isSame(ref, moved)) return undefined;
    const message = `${claim}, and do change the reference.`;
    return { kind: 'region', message, standing: STANDING.confined, isLastResort: true };
  }
  if (evidence.found.length > 0 || (await mayBeMeant(end, band, stage, evidence))) return undefined;
  const message = `${claim}. If the reference uses all ${countText(axis.size)}, that is a fault.`;
  return { kind: 'note', message, standing: STANDING.partial };
}

/** A loop that stops early or starts late leaves errors everywhere, with no pattern of their own. */
export const ignoredInput = correcting(async (numbers, evidence) => {
  const { stage } = evidence;
  if (!stage || isUnderstood(evidence)) return undefined;
  for (const end of endsOf(numbers, stage)) {
    const cause = await ignoredAt(end, numbers, stage, evidence);
    if (cause) return cause;
  }
  return undefined;
});
