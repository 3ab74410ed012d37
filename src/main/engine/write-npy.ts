import { randomUUID } from 'node:crypto';
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError } from '../../core/errors';
import { npyCode, npyHeader } from '../../core/formats/npy';
import type { Watch } from '../../core/inspect/scan';
import { readBytes } from '../../core/tensor/read';
import { byteLength, elementCount, type Tensor } from '../../core/tensor/tensor';
import { onFile } from './file-source';
import { realPath } from './real-path';

const CHUNK_ELEMENTS = 1 << 22;

/** Streams into a file beside `path` and renames it, so that a failure leaves what was there. */
export async function writeNpy(path: string, tensor: Tensor, watch: Watch = {}): Promise<void> {
  const code = npyCode(tensor.dtype);
  if (!code) throw new InputError({ file: path, problem: `NumPy has no type for ${tensor.dtype}` });
  const destination = realPath(path);
  const draft = join(dirname(destination), `.${randomUUID()}.tmp`);
  const descriptor = onFile(path, () => openSync(draft, 'wx'));
  const write = (bytes: Uint8Array): void => onFile(path, () => writeFileSync(descriptor, bytes));
  const count = elementCount(tensor.shape);
  const buffer = new Uint8Array(
    byteLength({ ...tensor, shape: [Math.min(count, CHUNK_ELEMENTS)] }),
  );
  try {
    try {
      write(npyHeader(code, tensor.shape));
      for (let start = 0; start < count; start += CHUNK_ELEMENTS) {
        const length = Math.min(CHUNK_ELEMENTS, count - start);
        write(await readBytes(tensor, start, length, buffer));
        watch.advance?.(length);
        await setImmediate();
        watch.signal?.throwIfAborted();
      }
      onFile(path, () => fsyncSync(descriptor));
    } finally {
      closeSync(descriptor);
    }
    onFile(path, () => renameSync(draft, destination));
  } finally {
    rmSync(draft, { force: true });
  }
}
