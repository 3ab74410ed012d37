import { LRUCache } from 'lru-cache';
import { InputError } from '../../core/errors';
import { UnknownFormatError } from '../../core/formats';
import { isReadable, type Entry } from '../../core/formats/reader';
import { cellDetail } from '../../core/inspect/cell';
import { valueHistogram } from '../../core/inspect/histogram';
import { areaOf, checkArea, planeOf, valueTexts } from '../../core/inspect/plane';
import type { Watch } from '../../core/inspect/scan';
import { tensorStats } from '../../core/inspect/stats';
import { overviewOf, valueTile } from '../../core/inspect/tile';
import type {
  CaptureAddress,
  CaptureApi,
  ListedTensor,
  TensorAddress,
  TensorStats,
  ValueHistogram,
  ValueTile,
} from '../../core/protocol/capture';
import { readRange, type ByteSource } from '../../core/tensor/byte-source';
import { readBytes } from '../../core/tensor/read';
import { readingAhead } from '../../core/tensor/read-ahead';
import { elementCount, memoryTensor, type Tensor } from '../../core/tensor/tensor';
import type { EngineContext } from './context';
import { Files, type OpenCapture } from './files';
import { watching } from './watching';

const STATS_BATCH_MS = 150;
/** A tensor of this size is quicker to read again than to remember, and is read with its neighbours. */
const SMALL_ELEMENTS = 1024;
const HEAD_BYTES = 64;
const PREVIEW = { tensors: 50, values: 6, statsValues: 1 << 14 };

const listed = (entry: Entry): ListedTensor => ({
  name: entry.name,
  dtype: entry.dtype,
  shape: entry.shape,
  unsupported: isReadable(entry) ? undefined : entry.reason,
});

const elementsOf = (entries: Entry[]): number =>
  entries.filter(isReadable).reduce((sum, { shape }) => sum + elementCount(shape), 0);

async function remembered<Value extends object>(
  cache: LRUCache<string, Value>,
  key: string,
  compute: () => Promise<Value>,
): Promise<Value> {
  const value = cache.get(key) ?? (await compute());
  cache.set(key, value);
  return value;
}

export function captureApi(context: EngineContext): CaptureApi {
  const files = (): Files => context.service(Files);
  const captures = new LRUCache<string, OpenCapture & { entries: Entry[] }>({ max: 16 });
  // These go by a tensor's identity, so a file that changes never meets its old figures.
  const stats = new LRUCache<string, TensorStats>({ max: 10_000 });
  const histograms = new LRUCache<string, ValueHistogram>({ max: 100 });
  const overviews = new LRUCache<string, ValueTile>({ max: 2 });

  const opened = (address: CaptureAddress) =>
    remembered(captures, JSON.stringify(address), async () => {
      const { path, ...options } = address;
      const capture = await files().open(path, options);
      return { ...capture, entries: [...capture.tensors, ...capture.unsupported] };
    });

  async function find(address: TensorAddress): Promise<{ tensor: Tensor; identity: string }> {
    const capture = await opened(address.capture);
    const tensor = capture.tensors.at(address.tensor);
    if (tensor) return { tensor, identity: capture.identity(tensor) };
    throw new InputError({ file: capture.path, problem: `it has no tensor ${address.tensor}` });
  }

  const watchOf = ({ name, shape }: Tensor, lane = '', signal?: AbortSignal): Watch =>
    watching(context, { lane, label: `Reading ${name}`, total: elementCount(shape) }, signal);

  /** The lane is taken before the file is opened, so that no Stop can come too early. */
  const reading = <Value>(
    address: TensorAddress,
    lane: string | undefined,
    job: (tensor: Tensor, identity: string, watch: (read?: Tensor) => Watch) => Promise<Value>,
  ): Promise<Value> =>
    context.lanes.run(lane, async (signal) => {
      const { tensor, identity } = await find(address);
      return job(tensor, identity, (read = tensor) => watchOf(read, lane, signal));
    });

  const statsOf = (tensor: Tensor, identity: string, watch: Watch): Promise<TensorStats> =>
    remembered(stats, identity, () => tensorStats(tensor, watch));

  return {
    async openCapture(address) {
      captures.delete(JSON.stringify(address));
      try {
        const { format, order, notes, entries } = await opened(address);
        return { format, order, notes, tensors: entries.length, elements: elementsOf(entries) };
      } catch (error) {
        if (error instanceof UnknownFormatError) return null;
        throw error;
      }
    },

    captureTensors: async (address) => (await opened(address)).entries.map(listed),

    captureStats: (address, start, lane) =>
      context.lanes.run(lane, async (signal) => {
        const capture = await opened(address);
        const endMs = performance.now() + STATS_BATCH_MS;
        const batch: (TensorStats | null)[] = [];
        const sources = new LRUCache<ByteSource, ByteSource>({ max: 4, memoMethod: readingAhead });
        for (const entry of capture.entries.slice(start)) {
          if (!isReadable(entry)) batch.push(null);
          else if (elementCount(entry.shape) <= SMALL_ELEMENTS)
            batch.push(
              await tensorStats({ ...entry, source: sources.memo(entry.source) }, { signal }),
            );
          else
            batch.push(await statsOf(entry, capture.identity(entry), watchOf(entry, lane, signal)));
          if (performance.now() > endMs) break;
        }
        return batch;
      }),

    tensorStats: (address, lane) =>
      reading(address, lane, (tensor, identity, watch) => statsOf(tensor, identity, watch())),

    valueHistogram: (address, lane) =>
      reading(address, lane, (tensor, identity, watch) =>
        remembered(histograms, identity, async () =>
          valueHistogram(tensor, await statsOf(tensor, identity, watch()), watch()),
        ),
      ),

    valueTile: (address, plane, view, lane) =>
      reading(address, lane, async (tensor, identity, watch) => {
        const matrix = planeOf(tensor, plane);
        checkArea(matrix, view);
        const centre = (await statsOf(tensor, identity, watch())).mean ?? 0;
        const overview = (): Promise<ValueTile> =>
          remembered(overviews, identity + JSON.stringify(plane), () =>
            overviewOf(matrix, centre, watch(matrix)),
          );
        return valueTile(matrix, view, centre, overview, { signal: watch().signal });
      }),

    async valueGrid(address, plane, area) {
      const matrix = planeOf((await find(address)).tensor, plane);
      checkArea(matrix, area);
      return valueTexts(areaOf(matrix, area));
    },

    cellDetail: async (address, flat) => cellDetail((await find(address)).tensor, flat),

    async fileHead({ path }) {
      const source = await files().source(path);
      return {
        size: source.size,
        bytes: await readRange(source, 0, Math.min(source.size, HEAD_BYTES)),
      };
    },

    async previewCapture({ path, ...options }) {
      const { tensors, notes } = await files().open(path, options);
      const previews = tensors.slice(0, PREVIEW.tensors).map(async (tensor) => {
        const count = Math.min(PREVIEW.statsValues, elementCount(tensor.shape));
        const start = memoryTensor('', tensor.dtype, [count], await readBytes(tensor, 0, count));
        const firstValues = await valueTexts({
          ...start,
          shape: [Math.min(count, PREVIEW.values)],
        });
        return { ...listed(tensor), firstValues, stats: await tensorStats(start) };
      });
      return { notes, tensors: await Promise.all(previews) };
    },
  };
}
