import type { Position } from './axis';

/** Up to this index every smaller value is tried, so the failure is the least on its axis. */
const SCANNED = 256;
/** Kernels fail in patterns, so a bisection's end is followed by a look at this many before it. */
const LOOK_BACK = 64;

const indices = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(to - from, 0) }, (_, offset) => from + offset);

async function firstFailing(
  candidates: readonly number[],
  fails: (index: number) => Promise<boolean>,
): Promise<number | undefined> {
  for (const index of candidates) if (await fails(index)) return index;
  return undefined;
}

async function shrinkAxis(
  start: number,
  breaking: readonly number[],
  fails: (index: number) => Promise<boolean>,
): Promise<number> {
  const below = breaking.filter((index) => index < start).sort((a, b) => a - b);
  let high = (await firstFailing(below, fails)) ?? start;
  const scanned = await firstFailing(indices(0, Math.min(high, SCANNED)), fails);
  if (scanned !== undefined) return scanned;
  for (let low = SCANNED - 1; high - low > 1;) {
    const middle = Math.floor((low + high) / 2);
    if (await fails(middle)) high = middle;
    else low = middle;
  }
  return (await firstFailing(indices(Math.max(high - LOOK_BACK, SCANNED), high), fails)) ?? high;
}

/** Lowers one axis at a time until none moves. `fails` is asked the same position many times. */
export async function shrink(
  start: Position,
  breaking: readonly (readonly number[])[],
  fails: (position: Position) => Promise<boolean>,
): Promise<Position> {
  let position = start;
  for (const axis of start.keys()) {
    const from = position;
    const least = await shrinkAxis(from[axis], breaking[axis], (index) =>
      fails(from.with(axis, index)),
    );
    position = from.with(axis, least);
  }
  return position.join() === start.join() ? start : shrink(position, breaking, fails);
}
