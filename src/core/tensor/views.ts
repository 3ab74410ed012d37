import { DTYPES, isScalarDtype, type Dtype } from '../dtypes';
import { InputError, type InputProblem } from '../errors';
import { castView } from './cast';
import { readBytes } from './read';
import {
  byteLength,
  contiguousStrides,
  describeType,
  elementCount,
  memoryTensor,
  type Tensor,
} from './tensor';

export { cast } from './cast';

/** An index, which drops its axis, or a range as Python's `range` counts it. */
export type AxisSlice = number | { start: number; stop: number; step: number };

const refusal = ({ name }: Tensor, problem: InputProblem): InputError =>
  new InputError({ place: `tensor "${name}"`, ...problem });

export const stridesOf = ({ shape, strides }: Tensor): readonly number[] =>
  strides ?? contiguousStrides(shape);

/** Leaves `strides` out where they describe C order. */
export function withStrides(tensor: Tensor, shape: readonly number[], strides: number[]): Tensor {
  const plain = contiguousStrides(shape);
  const isPlain =
    shape.includes(0) || shape.every((size, axis) => size === 1 || strides[axis] === plain[axis]);
  const view: Tensor = { ...tensor, shape, strides };
  if (isPlain) delete view.strides;
  return view;
}

/** A block type as f32, for views that would cut its blocks. */
const decoded = (tensor: Tensor): Tensor =>
  isScalarDtype(tensor.dtype) ? tensor : castView(tensor, 'f32');

function keepsBlocks({ dtype, shape }: Tensor, last: AxisSlice | undefined): boolean {
  const { blockElements } = DTYPES[dtype];
  if (blockElements === 1) return true;
  if (typeof last === 'number' || (shape.at(-1) ?? 1) % blockElements !== 0) return false;
  return (
    !last || (last.step === 1 && [last.start, last.stop].every((i) => i % blockElements === 0))
  );
}

export function slice(whole: Tensor, axes: readonly AxisSlice[]): Tensor {
  const tensor = keepsBlocks(whole, axes[whole.shape.length - 1]) ? whole : decoded(whole);
  const shape: number[] = [];
  const strides: number[] = [];
  let skipped = 0;
  stridesOf(tensor).forEach((stride, axis) => {
    const part = axes[axis] ?? { start: 0, stop: tensor.shape[axis], step: 1 };
    skipped += (typeof part === 'number' ? part : part.start) * stride;
    if (typeof part === 'number') return;
    shape.push(Math.max(0, Math.ceil((part.stop - part.start) / part.step)));
    strides.push(stride * part.step);
  });
  const { blockElements, blockBytes } = DTYPES[tensor.dtype];
  const byteOffset = tensor.byteOffset + (skipped / blockElements) * blockBytes;
  return withStrides({ ...tensor, byteOffset }, shape, strides);
}

/** Axis `i` of the result is axis `order[i]` of the tensor. */
export function permute(stored: Tensor, order: readonly number[]): Tensor {
  const rank = stored.shape.length;
  if (order.length !== rank || stored.shape.some((_, axis) => !order.includes(axis))) {
    throw refusal(stored, {
      expected: `each axis of ${describeType(stored)} once, counted from 0`,
      found: `[${order.join(', ')}]`,
    });
  }
  const staysPacked = order.at(-1) === rank - 1 && keepsBlocks(stored, undefined);
  const tensor = staysPacked ? stored : decoded(stored);
  const pick = (values: readonly number[]): number[] => order.map((axis) => values[axis]);
  return withStrides(tensor, pick(tensor.shape), pick(stridesOf(tensor)));
}

/** The same values in C order and little-endian, copied only if they are not stored so. */
async function contiguous(tensor: Tensor): Promise<Tensor> {
  if (!tensor.strides && !tensor.bigEndian) return tensor;
  return memoryTensor(tensor.name, tensor.dtype, tensor.shape, await readBytes(tensor));
}

export async function reshape(tensor: Tensor, shape: readonly number[]): Promise<Tensor> {
  if (elementCount(shape) !== elementCount(tensor.shape)) {
    throw refusal(tensor, {
      problem: `${describeType(tensor)} cannot take the shape [${shape.join(', ')}]`,
      expected: `${elementCount(tensor.shape)} elements`,
      found: `${elementCount(shape)}`,
    });
  }
  return { ...(await contiguous(tensor)), shape };
}

/** The same bytes as another type. The last axis grows or shrinks to suit. */
export async function reinterpret(tensor: Tensor, dtype: Dtype): Promise<Tensor> {
  const lineBytes = byteLength({ dtype: tensor.dtype, shape: tensor.shape.slice(-1) });
  const { blockElements, blockBytes } = DTYPES[dtype];
  if (lineBytes % blockBytes !== 0 || !keepsBlocks(tensor, undefined)) {
    throw refusal(tensor, {
      problem: `${describeType(tensor)} cannot be read as ${dtype}`,
      expected: `a last axis of a multiple of ${blockBytes} bytes`,
      found: `${lineBytes} bytes`,
    });
  }
  const line = (lineBytes / blockBytes) * blockElements;
  const shape = tensor.shape.length === 0 && line === 1 ? [] : [...tensor.shape.slice(0, -1), line];
  return { ...(await contiguous(tensor)), dtype, shape };
}

export async function concat(tensors: readonly Tensor[], axis: number): Promise<Tensor> {
  const [first] = tensors;
  const outline = ({ dtype, shape }: Tensor): string =>
    `${dtype}[${shape.map((size, at) => (at === axis ? 'any' : size)).join(', ')}]`;
  if (!(axis in first.shape)) {
    throw refusal(first, { problem: `${describeType(first)} has no axis ${axis}` });
  }
  const odd = tensors.find((tensor) => outline(tensor) !== outline(first));
  if (odd) throw refusal(odd, { expected: outline(first), found: describeType(odd) });
  if (!tensors.every((tensor) => keepsBlocks(tensor, undefined))) {
    return concat(tensors.map(decoded), axis);
  }
  const size = tensors.reduce((sum, { shape }) => sum + shape[axis], 0);
  const shape = first.shape.with(axis, size);
  const bytes = new Uint8Array(byteLength({ dtype: first.dtype, shape }));
  const slabs = elementCount(shape.slice(0, axis));
  let offset = 0;
  for (const tensor of tensors) {
    const part = await readBytes(tensor);
    const slabBytes = part.length / slabs;
    for (let slab = 0; slab < slabs; slab++) {
      const at = slab * (bytes.length / slabs) + offset;
      bytes.set(part.subarray(slab * slabBytes, (slab + 1) * slabBytes), at);
    }
    offset += slabBytes;
  }
  return memoryTensor(first.name, first.dtype, shape, bytes);
}

/** `amounts` go by axis, from the slowest. A block type is decoded. */
export async function pad(
  tensor: Tensor,
  amounts: readonly (readonly [before: number, after: number])[],
  value: number,
): Promise<Tensor> {
  if (!isScalarDtype(tensor.dtype)) return pad(decoded(tensor), amounts, value);
  const isAmount = (amount: number): boolean => Number.isSafeInteger(amount) && amount >= 0;
  if (amounts.length > tensor.shape.length || !amounts.flat().every(isAmount)) {
    throw refusal(tensor, {
      expected: `whole, non-negative padding for the axes of ${describeType(tensor)}`,
      found: JSON.stringify(amounts),
    });
  }
  const one = memoryTensor(tensor.name, tensor.dtype, [], DTYPES[tensor.dtype].encode([value]));
  let padded = tensor;
  for (const [axis, [before, after]] of amounts.entries()) {
    if (before + after === 0) continue;
    const { shape } = padded;
    const strides = shape.map(() => 0);
    const filler = (size: number): Tensor => ({ ...one, shape: shape.with(axis, size), strides });
    padded = await concat([filler(before), padded, filler(after)], axis);
  }
  return padded;
}

/** Picks along the slowest axis, and reads nothing else. */
export async function takeRows(whole: Tensor, indices: readonly number[]): Promise<Tensor> {
  const [rows = 0, ...rowShape] = whole.shape;
  const rowElements = elementCount(rowShape);
  const tensor = rowElements % DTYPES[whole.dtype].blockElements === 0 ? whole : decoded(whole);
  const rowBytes = byteLength({ dtype: tensor.dtype, shape: rowShape });
  const bytes = new Uint8Array(indices.length * rowBytes);
  for (const [at, row] of indices.entries()) {
    if (!Number.isInteger(row) || row < 0 || row >= rows) {
      throw refusal(whole, { problem: `${describeType(whole)} has no row ${row}` });
    }
    await readBytes(tensor, row * rowElements, rowElements, bytes.subarray(at * rowBytes));
  }
  return memoryTensor(tensor.name, tensor.dtype, [indices.length, ...rowShape], bytes);
}
