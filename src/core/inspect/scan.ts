import { readValues } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';

const CHUNK_ELEMENTS = 1 << 16;
/** A strided file takes a read for each column of a chunk, so its chunks are larger. */
const STRIDED_CHUNK_ELEMENTS = 1 << 21;

/** Allocating would cost a small tensor more than reading it. */
const spareBuffers: Float64Array[] = [];

/** Lets the caller of long work follow it and end it. */
export interface Watch {
  signal?: AbortSignal;
  /** Called with the number of elements that have just been read. */
  advance?: (elements: number) => void;
}

/** Shows every value to `visit` in C order, a chunk at a time, in one reused buffer. */
export async function scan(
  tensor: Tensor,
  { signal, advance }: Watch,
  visit: (values: Float64Array, start: number) => void,
): Promise<void> {
  const count = elementCount(tensor.shape);
  const buffer =
    tensor.strides && count > CHUNK_ELEMENTS
      ? new Float64Array(Math.min(count, STRIDED_CHUNK_ELEMENTS))
      : (spareBuffers.pop() ?? new Float64Array(CHUNK_ELEMENTS));
  for (let start = 0; start < count; start += buffer.length) {
    signal?.throwIfAborted();
    const length = Math.min(buffer.length, count - start);
    visit(await readValues(tensor, start, length, buffer), start);
    advance?.(length);
  }
  if (buffer.length === CHUNK_ELEMENTS) spareBuffers.push(buffer);
}
