import { DTYPES, isScalarDtype } from '../../dtypes';
import { readBytes } from '../../tensor/read';
import { describeType, memoryTensor, type Tensor } from '../../tensor/tensor';
import { permute } from '../../tensor/views';
import { editableInputs } from '../experiments';
import { isGross } from '../groups';
import { axesOf } from '../numbers';
import { correcting, isUnderstood, STANDING } from '../subject';
import type { Cause, Experiment, Operand } from '../subject';
import { backedBy, test } from '../trial';

const MAX_RERUNS = 8;
/** Filters are short, and most longer axes are never walked backwards. */
const MAX_FILTER = 31;

/** A way to hand the kernel its inputs that would make up for how it reads them. */
interface Remedy {
  kind: Cause['kind'];
  experiment: Experiment;
  claim: string;
  correcting: string;
}

/** The same type with other bytes, since the kernel's binding stays as it is. */
const rewriting = (
  { name }: Operand,
  key: unknown,
  bytesFor: (tensor: Tensor) => Promise<Uint8Array>,
): Experiment => ({
  editInputs: {
    key,
    only: name,
    edit: async (tensor) => memoryTensor(name, tensor.dtype, tensor.shape, await bytesFor(tensor)),
  },
});

function transposition(input: Operand): Remedy[] {
  const [last, second] = axesOf(input.shape)
    .toReversed()
    .map(({ number }) => number);
  if (axesOf(input.shape).length < 2) return [];
  const order = [...input.shape.keys()].with(last, second).with(second, last);
  return [
    {
      kind: 'transposed',
      experiment: rewriting(input, 'transposed', (tensor) => readBytes(permute(tensor, order))),
      claim: `The kernel reads ${input.name} with its last two axes swapped.`,
      correcting: 'Running it on the transpose',
    },
  ];
}

/** In each run of elements, a lane takes the value of its `source`. */
async function reordered(
  tensor: Tensor,
  run: number,
  source: (lane: number) => number,
): Promise<Uint8Array> {
  const bytes = await readBytes(tensor);
  const width = DTYPES[tensor.dtype].blockBytes;
  return bytes.map((_, at) => {
    const lane = Math.floor(at / width) % run;
    return bytes[at + (source(lane) - lane) * width];
  });
}

/** Where two operands share a row, as the gate and the value of a GLU do. */
function swappedHalves(input: Operand, line: number): Remedy[] {
  if (input.shape.at(-1) !== 2 * line) return [];
  const source = (lane: number): number => (lane + line) % (2 * line);
  return [
    {
      kind: 'permuted',
      experiment: rewriting(input, 'halves', (tensor) => reordered(tensor, 2 * line, source)),
      claim: `The kernel takes each half of a row of ${input.name} for the other.`,
      correcting: 'Running it with the two swapped',
    },
  ];
}

/** Along the last axis, or the last two, as between a convolution and a correlation. */
const reversals = (input: Operand): Remedy[] =>
  axesOf(input.shape)
    .toReversed()
    .slice(0, 2)
    .filter((_, at, axes) => axes.slice(0, at + 1).every(({ size }) => size <= MAX_FILTER))
    .map(({ size, stride }, at) => ({
      kind: 'permuted',
      experiment: rewriting(input, ['reversed', size * stride], (tensor) =>
        reordered(tensor, size * stride, (lane) => size * stride - 1 - lane),
      ),
      claim: `The kernel reads ${input.name} backwards along its last ${at === 0 ? 'axis' : 'two axes'}.`,
      correcting: 'Running it on the reverse',
    }));

const swaps = (input: Operand, at: number, inputs: readonly Operand[]): Remedy[] =>
  inputs
    .slice(at + 1)
    .filter((other) => describeType(other) === describeType(input))
    .map((other) => ({
      kind: 'permuted',
      experiment: { swapInputs: [input.name, other.name] },
      claim: `The kernel takes ${input.name} for ${other.name}, and ${other.name} for ${input.name}.`,
      correcting: 'Running it with the two swapped',
    }));

/** A fault in how an input is read spreads over every output, and shows only when the input is changed to suit. */
export const misreadInput = correcting(async (numbers, evidence) => {
  const { stage } = evidence;
  if (!stage || isUnderstood(evidence) || !isGross(numbers)) return undefined;
  const inputs = editableInputs(numbers, stage).filter(({ dtype }) => isScalarDtype(dtype));
  const remedies = [
    ...inputs.flatMap(transposition),
    ...inputs.flatMap(swaps),
    ...inputs.flatMap((input) => swappedHalves(input, numbers.lineLength)),
    ...inputs.flatMap(reversals),
  ];
  for (const { kind, experiment, claim, correcting } of remedies.slice(0, MAX_RERUNS)) {
    const output = await stage.rerun(experiment);
    if (!output) return undefined;
    const sample = await numbers.wide();
    const support = await test(
      numbers,
      sample,
      { got: await sample.valuesOf(output) },
      { everywhere: true },
    );
    if (support?.standing === STANDING.proven)
      return { kind, message: `${claim} ${support.sentence(correcting)}`, ...backedBy(support) };
  }
  return undefined;
});
