import { countText } from '../../protocol/number-text';
import type { Axis } from '../numbers';
import { reachesEnd, type Band, type Region, type Run } from './band';

const MIN_TILE = 4;
const MAX_TILE = 1024;

/** What one index of an axis is called, and several. */
export function axisNouns(axes: readonly Axis[], { number }: Axis): [one: string, many: string] {
  if (axes.length === 1 || number < 0) return ['element', 'elements'];
  if (number === axes.at(-1)?.number) return ['column', 'columns'];
  if (number === axes.at(-2)?.number) return ['row', 'rows'];
  return [`axis-${number} slice`, `axis-${number} slices`];
}

export const listText = (items: readonly string[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1) ?? ''}`;

function tileText({ from, length }: Band): string {
  const tile = Math.max(MIN_TILE, 2 ** Math.ceil(Math.log2(length)));
  if (tile > MAX_TILE || from % tile !== 0 || from < 2 * tile) return '';
  return tile === length
    ? ` (the last tile of ${tile})`
    : ` (the tail after whole tiles of ${tile})`;
}

/** Such as `5, 20 to 23 and 40`. */
const runsText = (runs: readonly Run[]): string =>
  listText(
    runs.flatMap(({ from, length }) => {
      const ends = [countText(from), countText(from + length - 1)];
      return length > 2 ? ends.join(' to ') : ends.slice(0, length);
    }),
  );

function lanesText({ from, length }: Band, period: number, many: string): string {
  if (period === 2) return `the ${from === 0 ? 'even' : 'odd'} ${many}`;
  const wrapped = Math.max(0, from + length - period);
  const runs = [
    { from, length: length - wrapped },
    { from: 0, length: wrapped },
  ];
  return `${length === 1 ? 'lane' : 'lanes'} ${runsText(runs)} of each ${period} ${many}`;
}

function diagonalText(band: Band, main: number): string {
  const [low, high] = [band.from - main, band.from + band.length - 1 - main];
  if (low === 0 && high === 0) return 'the diagonal';
  if (reachesEnd(band) && (low === 0 || low === 1))
    return `the triangle above the diagonal${low === 0 ? ', and on it' : ''}`;
  if (band.from === 0 && (high === 0 || high === -1))
    return `the triangle below the diagonal${high === 0 ? ', and on it' : ''}`;
  return `the places where column − row is ${low === high ? low : `${low} to ${high}`}`;
}

function bandText(band: Band, axes: readonly Axis[]): string {
  const { coordinate, from, length, period, list } = band;
  if (coordinate.kind === 'diagonal') return diagonalText(band, coordinate.rows.size - 1);
  const [one, many] = axisNouns(axes, coordinate);
  const order = coordinate.kind === 'flat' ? ' in C order' : '';
  if (period) return lanesText(band, period, many) + order;
  if (list) return `${many} ${runsText(list)}`;
  if (length === 1)
    return `${one} ${countText(from)}${reachesEnd(band) ? ' (the last)' : ''}${order}`;
  if (reachesEnd(band)) return `${many} from ${countText(from)} on${order}${tileText(band)}`;
  if (from === 0) return `the first ${countText(length)} ${many}${order}`;
  return `${many} ${countText(from)} to ${countText(from + length - 1)}${order}`;
}

/** Such as `columns from 8 on`, or `lane 31 of each 32 columns within row 2`. */
export function regionText({ bands, joined }: Region, axes: readonly Axis[]): string {
  const strideOf = ({ coordinate }: Band): number =>
    coordinate.kind === 'axis' ? coordinate.stride : coordinate.kind === 'flat' ? Infinity : 0;
  const texts = bands
    .toSorted((a, b) => strideOf(a) - strideOf(b) || Number(!a.period) - Number(!b.period))
    .map((band) => bandText(band, axes));
  if (joined === 'all') return texts.join(' within ');
  return bands.some(({ list }) => list) ? texts.join(', and in ') : listText(texts);
}
