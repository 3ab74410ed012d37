import { seededDraw } from '../case/random';
import { smallerFirst, type Axis, type Position } from './axis';

const SUBGROUP_SIZES = [4, 8, 16, 32, 64, 128];
const SMALL_PRIMES = [2, 3, 5, 7, 11, 13];
const POWERS_OF_TWO = Array.from({ length: 31 }, (_, power) => 2 ** (power + 1));
/** An axis this short counts as breaking at every value. */
const SHORT_AXIS = 8;
/** What is left of the budget goes to sizes that nothing marks as special. */
const BREAKING_SHARE = 0.75;
const DRAWS_PER_POINT = 20;

function isPrime(value: number): boolean {
  for (let factor = 2; factor * factor <= value; factor++) if (value % factor === 0) return false;
  return true;
}

const primeAbove = (size: number): number => (isPrime(size + 1) ? size + 1 : primeAbove(size + 1));

const eitherSide = (size: number): number[] => [size + 1, size - 1, size];

/** Indices of the values that break kernels, likeliest first. `sizes` are the kernels' own. */
export function breakingIndices(axis: Axis, sizes: readonly number[]): number[] {
  if (axis.count <= SHORT_AXIS) return [...Array(axis.count).keys()];
  const wanted = [
    1,
    ...sizes.flatMap(eitherSide),
    ...SMALL_PRIMES,
    ...SUBGROUP_SIZES.flatMap(eitherSide),
    ...sizes.flatMap((size) => eitherSide(2 * size)),
    ...POWERS_OF_TWO.flatMap((size) => [...eitherSide(size), primeAbove(size * 1.5)]),
  ];
  return [...new Set([0, axis.count - 1, ...wanted.flatMap((size) => axis.around(size)), 1])];
}

const crossed = (lists: readonly (readonly number[])[]): Position[] =>
  lists.reduce<Position[]>(
    (heads, list) => heads.flatMap((head) => list.map((index) => [...head, index])),
    [[]],
  );

export const combinationsOf = (axes: readonly { count: number }[]): number =>
  axes.reduce((all, { count }) => all * count, 1);

/** Every combination if the budget allows, and else the same choice on every machine. Smallest first. */
export function choosePositions(
  axes: readonly Axis[],
  sizes: readonly number[],
  budget: number,
): Position[] {
  if (combinationsOf(axes) <= budget)
    return crossed(axes.map(({ count }) => [...Array(count).keys()])).sort(smallerFirst);
  const chosen = new Map<string, Position>();
  function fill(limit: number, next: (turn: number) => Position, turns: number): void {
    for (let turn = 0; turn < turns && chosen.size < limit; turn++) {
      const position = next(turn);
      chosen.set(position.join(), position);
    }
  }
  const draw = seededDraw('sweep');
  const lists = axes.map((axis) => breakingIndices(axis, sizes));
  const longest = Math.max(...lists.map(({ length }) => length));
  // Each breaking value once, before any is paired with a second partner.
  fill(budget, (turn) => lists.map((list) => list[turn % list.length]), longest);
  fill(
    budget * BREAKING_SHARE,
    () => lists.map((list) => list[Math.floor(draw() * list.length)]),
    DRAWS_PER_POINT * budget,
  );
  // Even over the logarithm, since a small size costs less and breaks as much.
  const anywhere = (): Position => axes.map(({ count }) => Math.floor((count + 1) ** draw()) - 1);
  fill(budget, anywhere, DRAWS_PER_POINT * budget);
  return [...chosen.values()].sort(smallerFirst);
}
