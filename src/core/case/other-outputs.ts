import { DTYPES, isScalarDtype, type Dtype } from '../dtypes';
import { readBytes } from '../tensor/read';
import { byteLength, memoryTensor, type Tensor } from '../tensor/tensor';
import type { Check } from './checks';
import { hostValue, substitution, type Launch, type Value } from './graph';
import { fillRandomBlocks, seededDraw, type Draw } from './random';
import { generate } from './sources/generated';
import { moments } from './stage';

/** Contents that a wrong kernel might have left. */
interface Contents {
  name: string;
  /** `peak` is near the largest magnitude of the type. */
  element: (draw: Draw, peak: number) => number;
  isExtreme?: boolean;
}

/** Between them they break a symmetry, a sign, a range, an order and a rounding, even in one element. */
const CONTENTS: readonly Contents[] = [
  { name: 'mixed', element: (draw) => 8 * draw() - 4 },
  { name: 'positive', element: (draw) => 1 + 3 * draw() },
  { name: 'negative', element: (draw) => -1 - 3 * draw() },
  { name: 'whole', element: (draw) => Math.floor(5 * draw()) - 2 },
  { name: 'highest', element: (draw, peak) => peak * (1 + draw()), isExtreme: true },
  { name: 'lowest', element: (draw, peak) => -peak * (1 + draw()), isExtreme: true },
];

/** That of f32, so that sums of squares stay finite. */
const MAX_PEAK = 2 ** 126;

function elementsOf(dtype: Dtype, { element }: Contents, draw: Draw): Draw {
  const traits = DTYPES[dtype];
  if (traits.kind === 'int') {
    const [least, greatest] = [Number(traits.min), Number(traits.max)];
    const peak = Math.min(greatest, Number.MAX_SAFE_INTEGER) / 2;
    return () => Math.min(Math.max(Math.round(element(draw, peak)), least), greatest);
  }
  const exponent = 'exponentBits' in traits ? 2 ** (traits.exponentBits - 1) - 2 : 0;
  return () => element(draw, Math.min(2 ** exponent, MAX_PEAK));
}

/** The buffer, filled with other elements of `dtype`. */
function refilled(buffer: Value, dtype: Dtype, contents: Contents, index: number): Value {
  const seed = `${contents.name} ${index}`;
  async function compute(): Promise<Tensor> {
    const { name, shape } = buffer;
    const bytes = new Uint8Array(byteLength(buffer));
    const { blockBytes } = DTYPES[dtype];
    const count = Math.floor(bytes.length / blockBytes);
    const draw = seededDraw(seed);
    if (isScalarDtype(dtype)) {
      const type = { name, dtype, shape: [count] };
      bytes.set(await readBytes(generate(type, elementsOf(dtype, contents, draw), false)));
    } else fillRandomBlocks(bytes.subarray(0, count * blockBytes), dtype, draw);
    return memoryTensor(name, buffer.dtype, shape, bytes);
  }
  // As a kernel's output, it and what is made of it are not kept for later runs.
  return { ...hostValue(buffer, ['other output', dtype, seed], [], compute), fromGpu: true };
}

/** The values that go into this one, itself included, as far back as `inputsOf` leads. */
function makingOf(value: Value, inputsOf: (made: Value) => Iterable<Value>): Map<string, Value> {
  const making = new Map([[value.key, value]]);
  // The iteration reaches what it adds.
  for (const made of making.values())
    for (const input of inputsOf(made)) making.set(input.key, input);
  return making;
}

interface Dependence {
  /** The buffers to fill with other contents. */
  outputs: Value[];
  /** The keys of all that lies between them and the two sides. */
  between: ReadonlySet<string>;
}

/** Set where the compared tensor, as the stage leaves it, and the reference are made of one output. */
function dependenceOf({ stage, target, got }: Check, reference: Value): Dependence | undefined {
  if (!target) return undefined;
  const compared = stage.table.buffer(target.slot.buffer, moments(stage).end);
  // Without a kernel, the tensor is itself what the row checks, such as a dump.
  const isOutput = ({ key, source }: Value): boolean =>
    got.fromGpu ? source.kind === 'launch' : key === compared.key;
  const hostInputs = (value: Value): readonly Value[] =>
    value.source.kind === 'host' && value.fromGpu === got.fromGpu && !isOutput(value)
      ? value.source.inputs
      : [];
  const own = makingOf(got, hostInputs);
  // A reference kernel is part of the reference. Any other kernel is itself under test.
  const isReferenceKernel = ({ stage: name, step, key }: Launch): boolean =>
    name === stage.spec.name && step === stage.table.step && key !== stage.launch?.key;
  const kernelInputs = ({ source, key }: Value): Value[] =>
    source.kind === 'launch' && !own.has(key) && isReferenceKernel(source.launch)
      ? [...source.launch.buffers.values()]
      : [];
  const other = makingOf(reference, (value) => [...hostInputs(value), ...kernelInputs(value)]);
  if (![...other.values()].some((value) => isOutput(value) && own.has(value.key))) return undefined;
  const both = new Map([...own, ...other]);
  const outputs = [...both.values()].filter(
    (value) => isOutput(value) && kernelInputs(value).length === 0,
  );
  return { outputs, between: new Set(both.keys()) };
}

export const isMadeOfOutput = (check: Check, reference: Value): boolean =>
  dependenceOf(check, reference) !== undefined;

/** The two sides of a row, had a kernel computed something else. */
export interface OtherOutput {
  got: Value;
  reference: Value;
  /** A reference may overflow on it, which checks nothing. */
  isExtreme: boolean;
}

/** None where the reference stays as it is whatever the compared tensor holds. */
export function otherOutputs(check: Check, reference: Value): OtherOutput[] {
  const dependence = dependenceOf(check, reference);
  if (!dependence) return [];
  const { outputs, between } = dependence;
  const slot = check.target?.slot;
  return CONTENTS.map((contents) => {
    const replacements = outputs.map((output, index) => {
      // A view may give the buffer's bytes another type.
      const { dtype } = slot?.buffer === output.name ? slot : output;
      return [output.key, refilled(output, dtype, contents, index)] as const;
    });
    const substitute = substitution(
      new Map(replacements),
      (launch) => [...launch.outputs.values()].some(({ key }) => between.has(key)),
      ({ key }) => between.has(key),
    );
    const { isExtreme = false } = contents;
    return { got: substitute(check.got), reference: substitute(reference), isExtreme };
  });
}
