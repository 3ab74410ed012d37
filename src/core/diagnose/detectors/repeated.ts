import { LRUCache } from 'lru-cache';
import { countText } from '../../protocol/number-text';
import { isVaried } from '../groups';
import { indexOn, type Axis, type Numbers } from '../numbers';
import type { Move } from '../reference';
import { axisNouns } from '../regions/text';
import { divisorsOf, isPowerOfTwo } from '../sizes';
import { correcting, STANDING, type Cause } from '../subject';
import { testMoves } from '../trial';

const MAX_PERIOD = 1024;
const MAX_GROUP = 64;
const MAX_TESTS = 3;

/** The output's index along one axis was lost, wrapped or divided on its way to the reference's. */
interface Repeat {
  move: Move;
  text: string;
}

function repeatsAlong(axis: Axis, axes: readonly Axis[]): Repeat[] {
  const [one, many] = axisNouns(axes, axis);
  const order = axis.number < 0 ? ' in C order' : '';
  const repeat = (source: (index: number) => number, text: string): Repeat => ({
    text,
    move(flat) {
      const index = indexOn(axis, flat);
      return flat + (source(index) - index) * axis.stride;
    },
  });
  const powers = Array.from({ length: Math.log2(MAX_PERIOD) }, (_, at) => 2 << at);
  const sizes = [...new Set([...divisorsOf(axis.size), ...powers])]
    .filter((size) => size > 1 && size < axis.size && size <= MAX_PERIOD)
    .filter((size) => axis.number >= 0 || isPowerOfTwo(size))
    .sort((a, b) => a - b);
  const groups = axis.number < 0 ? [] : sizes.filter((size) => size <= MAX_GROUP);
  const last = axis.size - 1;
  return [
    repeat(
      () => 0,
      `Every ${one} holds the reference's ${one} 0, as from a lost offset or a stride of 0.`,
    ),
    repeat(
      () => last,
      `Every ${one} holds the reference's last, ${one} ${countText(last)}, as from an index out of range.`,
    ),
    ...sizes.map((size) =>
      repeat(
        (index) => index % size,
        `The ${many} repeat the reference's first ${countText(size)}${order}, as from a local index in place of a global one.`,
      ),
    ),
    ...groups.flatMap((size) => [
      repeat(
        (index) => index - (index % size),
        `Each block of ${size} ${many} repeats the first of that block of the reference.`,
      ),
      repeat(
        (index) => Math.floor(index / size),
        `Each of the reference's ${many} comes ${size} times: ${one} i holds its ${one} ⌊i / ${size}⌋.`,
      ),
    ]),
  ];
}

/** The rows of a dump come in a few shapes. */
const byShape = new LRUCache<string, Repeat[]>({ max: 64 });

function repeatsFor({ axes, count, measurement }: Numbers): Repeat[] {
  const key = measurement.shape.join();
  const flat = axes.length > 1 ? [{ number: -1, size: count, stride: 1 }] : [];
  const repeats =
    byShape.get(key) ?? [...axes, ...flat].flatMap((axis) => repeatsAlong(axis, axes));
  byShape.set(key, repeats);
  return repeats;
}

async function bestOf(numbers: Numbers, repeats: Repeat[]): Promise<Cause | undefined> {
  const best = await testMoves(numbers, (await numbers.promising(repeats)).slice(0, MAX_TESTS));
  if (best?.support.standing !== STANDING.proven) return undefined;
  const { candidate, support } = best;
  return {
    kind: 'permuted',
    message: `${candidate.text} ${support.sentence('Repeating the reference so')}`,
    // The search goes on, so that the region is named too.
    standing: STANDING.confined,
    breadth: 0,
    retest: correcting((other) => bestOf(other, [candidate])),
  };
}

/** Right values, of which some come again and again in the place of others. */
export const repeated = correcting(async (numbers) => {
  // Among few different values, and for zeros, some repeat fits by chance.
  if (!isVaried(numbers) || numbers.probes.every(({ got }) => got === 0)) return undefined;
  return bestOf(numbers, repeatsFor(numbers));
});
