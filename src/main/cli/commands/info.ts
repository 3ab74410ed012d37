import { unravel } from '../../../core/compare/shapes';
import type { TensorFacts } from '../../../core/protocol/listing';
import { countOf, countText, figureText, indexText } from '../../../core/protocol/number-text';
import { absoluteReference } from '../../engine/absolute-reference';
import { splitReference } from '../../engine/files';
import { listingApi } from '../../engine/listing';
import { EXIT_CODES, type CommandAction } from '../command';
import { displayPath } from '../findings-text';
import { plainText } from '../plain-text';
import { openOptions, type RawFlags } from '../raw-flags';
import { engineFor, type RemoteFlags } from '../remote-flag';
import { tableText, type Column } from '../table-text';

const figureColumn = (title: 'min' | 'max' | 'mean'): Column<TensorFacts> => ({
  title,
  alignRight: true,
  cell: ({ stats }) => (typeof stats?.[title] === 'number' ? figureText(stats[title]) : ''),
});

function remark({ unsupported, stats, shape }: TensorFacts): string {
  if (typeof stats?.firstNonFinite !== 'number') return plainText(unsupported ?? '');
  const first = indexText(unravel(stats.firstNonFinite, shape));
  return `${countText(stats.nan)} NaN, ${countText(stats.infinite)} Inf, first at ${first}`;
}

const COLUMNS: Column<TensorFacts>[] = [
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

type InfoFlags = RawFlags & RemoteFlags & { stats?: boolean };

const info: CommandAction<InfoFlags> = async (context, [given], flags) => {
  const reference = absoluteReference(given);
  const options = openOptions(flags, splitReference(reference).path);
  const request = { reference, stats: flags.stats, ...options };
  const listing = await (await engineFor(context, flags, listingApi)).listTensors(request);
  const { file, format, order, tensors, notes } = listing;
  const inOrder = tensors.length > 1 ? `, in ${order} order` : '';
  return {
    exitCode: EXIT_CODES.pass,
    json: { version: 1, ...listing },
    text: () =>
      [
        `${displayPath(file)}: ${format}, ${countOf(tensors.length, 'tensor')}${inOrder}`,
        ...(tensors.length > 0 ? [tableText(COLUMNS, tensors)] : []),
        ...notes.map((note) => `note: ${plainText(note)}`),
      ].join('\n'),
  };
};

export default info;
