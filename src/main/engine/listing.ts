import { pickTensor } from '../../core/formats/capture';
import { isReadable, type Entry } from '../../core/formats/reader';
import { tensorStats } from '../../core/inspect/stats';
import type { ListingApi, TensorFacts } from '../../core/protocol/listing';
import { byteLength, elementCount } from '../../core/tensor/tensor';
import type { EngineContext } from './context';
import { Files, splitReference } from './files';
import { watching } from './watching';

export const listingApi = (context: EngineContext): ListingApi => ({
  async listTensors({ reference, stats: wantsStats, ...options }) {
    const { path, name } = splitReference(reference);
    const capture = await context.service(Files).open(path, options);
    const entries: Entry[] =
      name === undefined
        ? [...capture.tensors, ...capture.unsupported]
        : [pickTensor(capture, name)];
    const total = entries
      .filter(isReadable)
      .reduce((sum, { shape }) => sum + elementCount(shape), 0);
    const watch = watching(context, { lane: 'info', label: 'Reading values', total });
    const tensors: TensorFacts[] = [];
    for (const entry of entries) {
      const listed = { name: entry.name, dtype: entry.dtype, shape: entry.shape };
      if (!isReadable(entry)) tensors.push({ ...listed, unsupported: entry.reason });
      else {
        const stats = wantsStats ? await tensorStats(entry, watch) : undefined;
        tensors.push({ ...listed, bytes: byteLength(entry), stats });
      }
    }
    const { format, order, notes } = capture;
    return { file: capture.path, format, order, tensors, notes };
  },
});
