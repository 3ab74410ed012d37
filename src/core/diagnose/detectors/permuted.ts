import { LRUCache } from 'lru-cache';
import { mapLayout } from '../../detail/map-layout';
import { ELEMENT_STATE } from '../../protocol/detail';
import { indexText } from '../../protocol/number-text';
import type { MapRegion } from '../../protocol/result';
import { isVaried } from '../groups';
import { indexOn, type Axis, type Numbers } from '../numbers';
import type { Move } from '../reference';
import { axisNouns } from '../regions/text';
import { divisorsOf, isPowerOfTwo } from '../sizes';
import { correcting, STANDING, type Cause } from '../subject';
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

/** The rows of a dump come in a few shapes. */
const byShape = new LRUCache<string, { blocks: Block[]; named: Order[] }>({ max: 64 });

function ordersFor(numbers: Numbers): { blocks: Block[]; named: Order[] } {
  const key = numbers.measurement.shape.join();
  const known = byShape.get(key);
  if (known) return known;
  const blocks = blocksOf(numbers);
  const orders = { blocks, named: [...namedOrders(blocks)] };
  byShape.set(key, orders);
  return orders;
}

/** Where in the glance the blocks that hold probes start. */
function startsOf({ glance, probes }: Numbers, block: Block, most: number): number[] {
  const extent = (block.size - 1) * block.stride;
  const starts: number[] = [];
  for (const { at, flat } of probes) {
    const start = at - indexOn(block, flat) * block.stride;
    const isHeld = glance.flat[start + extent] - glance.flat[start] === extent;
    if (isHeld && !starts.includes(start) && starts.push(start) === most) break;
  }
  return starts;
}

/** No order changes a sum, which rules most blocks out before they are sorted. */
function keepsSum(
  { glance: { got, ref } }: Numbers,
  { size, stride }: Block,
  start: number,
): boolean {
  let change = 0;
  let error = 0;
  for (let at = start; at < start + size * stride; at += stride) {
    const delta = got[at] === ref[at] ? 0 : got[at] - ref[at];
    change += delta;
    error += Math.abs(delta);
  }
  return !(Math.abs(change) > SORTED_ERROR * error);
}

const distance = (a: Float64Array, b: Float64Array): number =>
  a.reduce((sum, value, at) => sum + (value === b[at] ? 0 : Math.abs(value - b[at])), 0);

/** Of two that fit alike, the one that lies closer to the lane. */
function nearestSource(examples: Float64Array[][], lane: number, free: Set<number>): number {
  let best = -1;
  let least = Infinity;
  for (const source of free) {
    let cost = 0;
    for (let at = 0; at < examples.length && cost <= least; at++)
      cost += Math.abs(examples[at][0][lane] - examples[at][1][source]) || 0;
    const isCloser = best < 0 || Math.abs(source - lane) < Math.abs(best - lane);
    if (cost > least || (cost === least && !isCloser)) continue;
    best = source;
    least = cost;
  }
  return best;
}

function isRotated(examples: Float64Array[][]): boolean {
  const by = examples[0][1].indexOf(examples[0][0][0]);
  return examples.every(([got, ref]) =>
    got.every((value, lane) => value === ref[(lane + by) % ref.length]),
  );
}

/** Matches each lane with the one of the reference that is nearest to it in several blocks. */
function learntOrder(numbers: Numbers, block: Block): Order[] {
  const { size, isWholeAxis } = block;
  const holdsSameValues = ([got, ref]: Float64Array[]): boolean =>
    distance(got.toSorted(), ref.toSorted()) <= SORTED_ERROR * distance(got, ref);
  const sidesAt = (start: number): Float64Array[] =>
    [numbers.glance.got, numbers.glance.ref].map((side) =>
      new Float64Array(size).map((_, lane) => side[start + lane * block.stride]),
    );
  const isReordered = (start: number): boolean =>
    keepsSum(numbers, block, start) && holdsSameValues(sidesAt(start));
  if (size > MAX_LEARNT_BLOCK || !startsOf(numbers, block, 1).some(isReordered)) return [];
  const examples = startsOf(numbers, block, LEARNT_FROM).map(sidesAt);
  // Such an order is a shift, and learning it would take the square of the size.
  if (isWholeAxis && isRotated(examples)) return [];
  const free = new Set(Array.from({ length: size }, (_, lane) => lane));
  const order = [...free].map((lane) => {
    const source = nearestSource(examples, lane, free);
    free.delete(source);
    return source;
  });
  if (isWholeAxis && order.every((source, lane) => source === (order[0] + lane) % size)) return [];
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

/** Values that have changed places are wrong in both. One that is wrong alone is a copy. */
function areExchanged({ probes, glance }: Numbers, { move }: Order): boolean {
  const sources = probes.flatMap(({ at, flat }) => {
    const source = at + move(flat) - flat;
    return glance.flat[source] === move(flat) ? source : [];
  });
  const right = sources.filter((at) => glance.states[at] === ELEMENT_STATE.pass);
  return 2 * right.length <= sources.length;
}

async function bestOf(numbers: Numbers, orders: Order[]): Promise<Cause | undefined> {
  const best = await testMoves(numbers, (await numbers.promising(orders)).slice(0, MAX_TESTS));
  if (!best || (best.candidate.isLearnt && best.support.standing !== STANDING.proven))
    return undefined;
  const { candidate, support } = best;
  if (!support.isEverywhere && !areExchanged(numbers, candidate)) return undefined;
  const values = valuesText(support).toLowerCase();
  return {
    kind: 'permuted',
    message: `${scopeOf(numbers, candidate.block)}, ${values} are ${candidate.text}. ${support.sentence('Undoing that')}`,
    regions: outline(numbers, candidate.block),
    ...backedBy(support),
    retest: correcting((other) => bestOf(other, [candidate])),
  };
}

export const permuted = correcting(async (numbers) => {
  const bytes = await reorderedBytes(numbers);
  if (bytes || numbers.probes.length === 0 || numbers.axes.length === 0) return bytes;
  const { blocks, named } = ordersFor(numbers);
  // Some order turns any one-hot rows into any others.
  const learnt = isVaried(numbers) ? blocks.flatMap((block) => learntOrder(numbers, block)) : [];
  return bestOf(numbers, [...named, ...learnt]);
});
