import { DTYPES, isScalarDtype, type Dtype, type ScalarDtype } from '../dtypes';
import { bytesOf } from '../dtypes/typed-view';
import { InputError } from '../errors';
import type { ByteSource } from './byte-source';
import { readBigInts, readBytes, readValues } from './read';
import { byteLength, memoryTensor, type Tensor } from './tensor';

const CHUNK_ELEMENTS = 1 << 18;

const isWideInteger = (dtype: Dtype): boolean => dtype === 'i64' || dtype === 'u64';

async function castRange(
  tensor: Tensor,
  dtype: ScalarDtype,
  start: number,
  count: number,
): Promise<Uint8Array> {
  const traits = DTYPES[dtype];
  if (traits.kind !== 'int') return traits.encode(await readValues(tensor, start, count));
  const isExact = isWideInteger(tensor.dtype);
  const values = await (isExact ? readBigInts : readValues)(tensor, start, count);
  const [low, end] = [Number(traits.min), Number(traits.max + 1n)];
  for (let i = 0; i < count; i++) {
    const value = values[i];
    if (value >= low && value < end && (isExact || Number.isInteger(value))) continue;
    throw new InputError({
      place: `tensor "${tensor.name}"`,
      problem: `element ${start + i} is ${value}, which ${dtype} cannot hold`,
    });
  }
  if (values instanceof Float64Array || values instanceof Float32Array)
    return traits.encode(values);
  return isWideInteger(dtype) ? bytesOf(values) : traits.encode(Array.from(values, Number));
}

/** The tensor in another type, converted as it is read. */
export function castView(tensor: Tensor, dtype: Dtype): Tensor {
  if (dtype === tensor.dtype) return tensor;
  if (!isScalarDtype(dtype)) {
    throw new InputError({
      place: `tensor "${tensor.name}"`,
      problem: `values cannot be cast to the block type ${dtype}`,
      remedy: 'Load a tensor that is already quantised.',
    });
  }
  const { name, shape } = tensor;
  const width = DTYPES[dtype].blockBytes;
  const source: ByteSource = {
    name: tensor.source.name,
    size: byteLength({ dtype, shape }),
    async readInto(target, offset) {
      for (let done = 0; done < target.length;) {
        const lead = (offset + done) % width;
        const count = Math.min(CHUNK_ELEMENTS, Math.ceil((lead + target.length - done) / width));
        const bytes = await castRange(tensor, dtype, (offset + done - lead) / width, count);
        const part = bytes.subarray(lead, lead + target.length - done);
        target.set(part, done);
        done += part.length;
      }
    },
  };
  return { name, dtype, shape, source, byteOffset: 0 };
}

/** Converts now, so that a value that an integer type cannot hold is an error here. */
export async function cast(tensor: Tensor, dtype: Dtype): Promise<Tensor> {
  if (dtype === tensor.dtype) return tensor;
  return memoryTensor(tensor.name, dtype, tensor.shape, await readBytes(castView(tensor, dtype)));
}
