import { unravel } from '../../../core/compare/shapes';
import { pickTensor } from '../../../core/formats/capture';
import { isReadable, type Entry } from '../../../core/formats/reader';
import { tensorStats } from '../../../core/inspect/stats';
import type { TensorStats } from '../../../core/protocol/capture';
import { countOf, countText, figureText, indexText } from '../../../core/protocol/number-text';
import { byteLength, elementCount } from '../../../core/tensor/tensor';
import { Files, splitReference } from '../../engine/files';
import { watching } from '../../engine/watching';
import { EXIT_CODES, type CommandAction } from '../command';
import { displayPath } from '../findings-text';
import { plainText } from '../plain-text';
import { openOptions, type RawFlags } from '../raw-flags';
import { tableText, type Column } from '../table-text';

interface Listed {
  name: string;
  dtype: string;
  shape: readonly number[];
  bytes?: number;
  /** Why the tensor cannot be decoded. */
  unsupported?: string;
  stats?: TensorStats;
}

const figureColumn = (title: 'min' | 'max' | 'mean'): Column<Listed> => ({
  title,
  alignRight: true,
  cell: ({ stats }) => (typeof stats?.[title] === 'number' ? figureText(stats[title]) : ''),
});

function remark({ unsupported, stats, shape }: Listed): string {
  if (typeof stats?.firstNonFinite !== 'number') return plainText(unsupported ?? '');
  const first = indexText(unravel(stats.firstNonFinite, shape));
  return `${countText(stats.nan)} NaN, ${countText(stats.infinite)} Inf, first at ${first}`;
}

const COLUMNS: Column<Listed>[] = [
  { title: 'tensor', cell: ({ name }) => plainText(name) },
  { title: 'type', cell: ({ dtype }) => plainText(dtype) },
  { title: 'shape', cell: ({ shape }) => indexText(shape) },
  {
    title: 'bytes',
    alignRight: true,
    cell: ({ bytes }) => (bytes === undefined ? '' : countText(bytes)),
  },
  figureColumn('min'),
  figureColumn('max'),
  figureColumn('mean'),
  { title: '', cell: remark },
];

const info: CommandAction<RawFlags & { stats?: boolean }> = async (context, [reference], flags) => {
  const { path, name } = splitReference(reference);
  const capture = await context.service(Files).open(path, openOptions(flags));
  const { format, order, notes } = capture;
  const entries: Entry[] =
    name === undefined ? [...capture.tensors, ...capture.unsupported] : [pickTensor(capture, name)];
  const total = entries.filter(isReadable).reduce((sum, { shape }) => sum + elementCount(shape), 0);
  const watch = watching(context, { lane: 'info', label: 'Reading values', total });
  const tensors: Listed[] = [];
  for (const entry of entries) {
    const listed = { name: entry.name, dtype: entry.dtype, shape: entry.shape };
    if (!isReadable(entry)) tensors.push({ ...listed, unsupported: entry.reason });
    else {
      const stats = flags.stats ? await tensorStats(entry, watch) : undefined;
      tensors.push({ ...listed, bytes: byteLength(entry), stats });
    }
  }
  const inOrder = tensors.length > 1 ? `, in ${order} order` : '';
  return {
    exitCode: EXIT_CODES.pass,
    json: { version: 1, file: capture.path, format, order, tensors, notes },
    text: () =>
      [
        `${displayPath(capture.path)}: ${format}, ${countOf(tensors.length, 'tensor')}${inOrder}`,
        ...(tensors.length > 0 ? [tableText(COLUMNS, tensors)] : []),
        ...notes.map((note) => `note: ${plainText(note)}`),
      ].join('\n'),
  };
};

export default info;
