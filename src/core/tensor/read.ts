import { DTYPES, type Values } from '../dtypes';
import { typedView } from '../dtypes/typed-view';
import { readRange } from './byte-source';
import { gather } from './gather';
import { byteLength, elementCount, type Tensor } from './tensor';

function checkRange({ name, shape }: Tensor, start: number, count: number): void {
  if (!(start >= 0 && count >= 0 && start + count <= elementCount(shape))) {
    throw new RangeError(`${name}: elements ${start} to ${start + count} are out of range`);
  }
}

function swapBytes(bytes: Uint8Array, width: number): void {
  for (let at = 0; at < bytes.length; at += width) {
    for (let low = at, high = at + width - 1; low < high; low++, high--) {
      const byte = bytes[low];
      bytes[low] = bytes[high];
      bytes[high] = byte;
    }
  }
}

/**
 * The stored bytes of a C-order range of elements, little-endian. A range of a block type starts
 * on a block. Without a `target` the result may share memory with the source: do not change it.
 */
export async function readBytes(
  tensor: Tensor,
  start = 0,
  count = elementCount(tensor.shape) - start,
  target?: Uint8Array,
): Promise<Uint8Array> {
  checkRange(tensor, start, count);
  const { dtype, source, strides, bigEndian } = tensor;
  const { blockElements, blockBytes } = DTYPES[dtype];
  const firstCell = start / blockElements;
  const length = byteLength({ dtype, shape: [count] });
  if (!Number.isInteger(firstCell) || (target && target.length < length)) {
    throw new RangeError(`${tensor.name}: the range splits a block or exceeds its target`);
  }
  if (length === 0) return new Uint8Array();
  const offset = tensor.byteOffset + firstCell * blockBytes;
  if (!target && !strides && !bigEndian) return readRange(source, offset, length);
  const bytes = target?.subarray(0, length) ?? new Uint8Array(length);
  await (strides ? gather(tensor, firstCell, bytes) : source.readInto(bytes, offset));
  if (bigEndian) swapBytes(bytes, blockBytes);
  return bytes;
}

const STAGING_BYTES = 1024 * 1024;
const spareStaging: Uint8Array[] = [];

/** A C-order range of elements, decoded. A 64-bit integer is rounded: see `readBigInts`. */
export async function readValues<T extends Values = Float64Array>(
  tensor: Tensor,
  start = 0,
  count = elementCount(tensor.shape) - start,
  target?: T,
): Promise<T> {
  checkRange(tensor, start, count);
  if (target && target.length < count) throw new RangeError(`${tensor.name}: target too short`);
  const values = (target?.subarray(0, count) ?? new Float64Array(count)) as T;
  const { blockElements, blockBytes, decode } = DTYPES[tensor.dtype];
  const lead = start % blockElements;
  let done = 0;
  if (lead > 0) {
    done = Math.min(count, blockElements - lead);
    values.set((await readValues(tensor, start - lead, lead + done)).subarray(lead));
  }
  const staging = spareStaging.pop() ?? new Uint8Array(STAGING_BYTES);
  const step = Math.floor(STAGING_BYTES / blockBytes) * blockElements;
  for (; done < count; done += step) {
    const part = values.subarray(done, done + step);
    decode(await readBytes(tensor, start + done, part.length, staging), part);
  }
  spareStaging.push(staging);
  return values;
}

/** A range of a tensor of any integer type, exactly. */
export async function readBigInts(
  tensor: Tensor,
  start = 0,
  count = elementCount(tensor.shape) - start,
): Promise<BigInt64Array | BigUint64Array> {
  if (tensor.dtype !== 'i64' && tensor.dtype !== 'u64') {
    return BigInt64Array.from(await readValues(tensor, start, count), BigInt);
  }
  const bytes = await readBytes(tensor, start, count);
  return tensor.dtype === 'i64'
    ? typedView(BigInt64Array, bytes, count)
    : typedView(BigUint64Array, bytes, count);
}
