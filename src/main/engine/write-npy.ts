import { InputError } from '../../core/errors';
import { npyCode, npyHeader } from '../../core/formats/npy';
import type { Watch } from '../../core/inspect/scan';
import { readBytes } from '../../core/tensor/read';
import { byteLength, elementCount, type Tensor } from '../../core/tensor/tensor';
import { writeWhole } from './atomic-write';

const CHUNK_ELEMENTS = 1 << 22;

async function* npyParts(code: string, tensor: Tensor, watch: Watch): AsyncGenerator<Uint8Array> {
  const count = elementCount(tensor.shape);
  const buffer = new Uint8Array(
    byteLength({ ...tensor, shape: [Math.min(count, CHUNK_ELEMENTS)] }),
  );
  yield npyHeader(code, tensor.shape);
  for (let start = 0; start < count; start += CHUNK_ELEMENTS) {
    const length = Math.min(CHUNK_ELEMENTS, count - start);
    yield await readBytes(tensor, start, length, buffer);
    watch.advance?.(length);
    watch.signal?.throwIfAborted();
  }
}

export async function writeNpy(path: string, tensor: Tensor, watch: Watch = {}): Promise<void> {
  const code = npyCode(tensor.dtype);
  if (!code) throw new InputError({ file: path, problem: `NumPy has no type for ${tensor.dtype}` });
  await writeWhole(path, npyParts(code, tensor, watch));
}
