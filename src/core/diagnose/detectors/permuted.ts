import { mapLayout } from '../../detail/map-layout';
import { indexText } from '../../protocol/number-text';
import type { MapRegion } from '../../protocol/result';
import { indexOn, type Axis, type Numbers } from '../numbers';
import type { Move } from '../reference';
import { axisNouns } from '../regions/text';
import { divisorsOf, isPowerOfTwo } from '../sizes';
import { correcting, STANDING } from '../subject';
import { backedBy, testMoves, valuesText } from '../trial';
import { reorderedBytes } from './byte-order';

export const MAX_LEARNT_BLOCK = 256;
const MAX_NAMED_BLOCK = 1024;
const MAX_TESTS = 3;
const LEARNT_FROM = 16;
const SHOWN_LANES = 16;
/** Sorting both sides of a block must leave no more than this share of its error. */
const SORTED_ERROR = 1 / 64;

/** Runs of `size` indices of an axis. */
type Block = Axis & { isWholeAxis: boolean };

interface Order {
  block: Block;
  move: Move;
  text: string;
  isLearnt?: boolean;
}

interface NamedOrder {
  /** The lane of the reference that a lane holds. */
  source(lane: number, size: number): number;
  text(size: number): string;
}

const NAMED: NamedOrder[] = [
  {
    source: (lane, size) => size - 1 - lane,
    text: (size) =>
      size === 2
        ? 'swapped, as by the wrong nibble order or the wrong half of a word'
        : `reversed${size === 4 || size === 8 ? ', as by the wrong byte order in a packed word' : ''}`,
  },
  {
    source: (lane, size) => (lane + size / 2) % size,
    text: (size) => `swapped half for half${size === 32 ? ', as by the wrong nibble order' : ''}`,
  },
  {
    source: (lane, size) => (lane >> 1) + (lane % 2) * (size / 2),
    text: (size) =>
      `in pairs where the reference has halves: lanes 0 and 1 hold its 0 and ${size / 2}`,
  },
  {
    source: (lane, size) => 2 * (lane % (size / 2)) + Math.floor(lane / (size / 2)),
    text: (size) =>
      `in halves where the reference has pairs: lanes 0 and ${size / 2} hold its 0 and 1`,
  },
];

function blocksOf({ axes, count }: Numbers): Block[] {
  const last = axes[axes.length - 1];
  const fitting = divisorsOf(last.size).filter(
    (size) => size <= MAX_NAMED_BLOCK || size === last.size,
  );
  const packed = divisorsOf(count).filter(
    (size) => isPowerOfTwo(size) && size < last.size && size <= 32,
  );
  const sizes = [...new Set([2, ...fitting, ...packed])].filter((size) => size > 1);
  return [
    ...sizes
      .sort((a, b) => a - b)
      .map((size) => ({ ...last, size, isWholeAxis: size === last.size })),
    ...axes.slice(0, -1).map((axis) => ({ ...axis, isWholeAxis: true })),
  ];
}

const within =
  (block: Block, source: (lane: number) => number): Move =>
  (flat) => {
    const lane = indexOn(block, flat);
    return flat + (source(lane) - lane) * block.stride;
  };

function bitReversed(lane: number, size: number): number {
  let reversed = 0;
  for (let bit = 1; bit < size; bit *= 2) reversed = 2 * reversed + (Math.floor(lane / bit) % 2);
  return reversed;
}

function* namedOrders(blocks: Block[]): Generator<Order> {
  for (const block of blocks) {
    const { size, stride } = block;
    const hasHalves = size > 2 && size % 2 === 0 && stride === 1;
    for (const order of hasHalves ? NAMED : NAMED.slice(0, 1)) {
      const text = stride === 1 ? order.text(size) : 'reversed';
      yield { block, move: within(block, (lane) => order.source(lane, size)), text };
    }
    if (isPowerOfTwo(size) && size > 4) {
      const text = 'in bit-reversed order, as an FFT leaves them';
      yield { block, move: within(block, (lane) => bitReversed(lane, size)), text };
    }
  }
}

/** Both sides of the blocks that hold probes. */
function examplesOf({ glance, probes }: Numbers, block: Block, most: number) {
  const { size, stride } = block;
  const starts = new Set(probes.map(({ at, flat }) => at - indexOn(block, flat) * stride));
  const extent = (size - 1) * stride;
  return [...starts]
    .filter((start) => glance.flat[start + extent] - glance.flat[start] === extent)
    .slice(0, most)
    .map((start) =>
      [glance.got, glance.ref].map((side) =>
        Float64Array.from({ length: size }, (_, lane) => side[start + lane * stride]),
      ),
    );
}

const distance = (a: Float64Array, b: Float64Array): number =>
  a.reduce((sum, value, at) => sum + (value === b[at] ? 0 : Math.abs(value - b[at])), 0);

/** Matches each lane with the one of the reference that is nearest to it in several blocks. */
function learntOrder(numbers: Numbers, block: Block): Order[] {
  const { size, isWholeAxis } = block;
  const holdsSameValues = ([got, ref]: Float64Array[]): boolean =>
    distance(got.toSorted(), ref.toSorted()) <= SORTED_ERROR * distance(got, ref);
  if (size > MAX_LEARNT_BLOCK || !examplesOf(numbers, block, 1).some(holdsSameValues)) return [];
  const examples = examplesOf(numbers, block, LEARNT_FROM);
  const lanes = Array.from({ length: size }, (_, lane) => lane);
  const free = new Set(lanes);
  const order = lanes.map((lane) => {
    const cost = (source: number): number =>
      examples.reduce((sum, [got, ref]) => sum + (Math.abs(got[lane] - ref[source]) || 0), 0);
    const costs = [...free].map((source) => ({ source, cost: cost(source) }));
    const [{ source }] = costs.sort(
      (a, b) => a.cost - b.cost || Math.abs(a.source - lane) - Math.abs(b.source - lane),
    );
    free.delete(source);
    return source;
  });
  const isRotation = order.every((source, lane) => source === (order[0] + lane) % size);
  if (isRotation && isWholeAxis) return [];
  const shown = indexText(order.slice(0, SHOWN_LANES)).replace(
    ']',
    size > SHOWN_LANES ? ', …]' : ']',
  );
  const text = `in another order: they hold the reference's ${shown}`;
  return [{ block, move: within(block, (lane) => order[lane]), text, isLearnt: true }];
}

function scopeOf({ axes }: Numbers, block: Block): string {
  const [, many] = axisNouns(axes, block);
  if (block.isWholeAxis) return `Among the ${block.size} ${many}`;
  return block.size === 2
    ? `Within each pair of ${many}`
    : `Within each block of ${block.size} ${many}`;
}

/** Every other block, so that their edges show. */
function outline({ measurement }: Numbers, { size, isWholeAxis }: Block): MapRegion[] | undefined {
  const { rows, columns } = mapLayout(measurement.shape);
  if (isWholeAxis || columns % size !== 0) return undefined;
  return [{ row: 0, column: 0, rows, columns: size, period: 2 * size }];
}

export const permuted = correcting(async (numbers) => {
  const bytes = await reorderedBytes(numbers);
  if (bytes || numbers.probes.length === 0 || numbers.axes.length === 0) return bytes;
  const blocks = blocksOf(numbers);
  const learnt = blocks.flatMap((block) => learntOrder(numbers, block));
  const orders = await numbers.promising([...namedOrders(blocks), ...learnt]);
  const best = await testMoves(numbers, orders.slice(0, MAX_TESTS));
  if (!best || (best.candidate.isLearnt && best.support.standing !== STANDING.proven))
    return undefined;
  const { candidate, support } = best;
  const values = valuesText(support).toLowerCase();
  return {
    kind: 'permuted',
    message: `${scopeOf(numbers, candidate.block)}, ${values} are ${candidate.text}. ${support.sentence('Undoing that')}`,
    regions: outline(numbers, candidate.block),
    ...backedBy(support),
  };
});
