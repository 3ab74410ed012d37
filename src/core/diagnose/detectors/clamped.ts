import { valueText } from '../../protocol/number-text';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { copyOf } from '../scratch';
import { correcting, STANDING, type Cause } from '../subject';
import { backedBy, test } from '../trial';

/** Fewer values lie at an extreme by chance. */
const MIN_CLAMPED = 4;
/** With fewer different values, as in a mask of ones and zeros, every value is an extreme. */
const MIN_INNER = 4;

type Side = 'got' | 'ref';
type Bounds = [low: number, high: number];

function boundsOf(values: Float64Array, isLive: Uint8Array): Bounds {
  let low = Infinity;
  let high = -Infinity;
  for (let at = 0; at < values.length; at++) {
    if (isLive[at] === 0) continue;
    low = Math.min(low, values[at]);
    high = Math.max(high, values[at]);
  }
  return [low, high];
}

/** Whether values between the bounds are right, which a constant side would not have. */
function hasInnerValues(values: Float64Array, [low, high]: Bounds): boolean {
  const seen = new Set<number>();
  for (let at = 0; at < values.length && seen.size < MIN_INNER; at++)
    if (values[at] > low && values[at] < high) seen.add(values[at]);
  return seen.size === MIN_INNER;
}

function within(values: Float64Array, [low, high]: Bounds): Float64Array {
  const held = copyOf(values);
  for (let at = 0; at < held.length; at++)
    if (Number.isFinite(held[at])) held[at] = Math.min(high, Math.max(low, held[at]));
  return held;
}

function boundsText([low, high]: Bounds): string {
  if (low === -Infinity) return `at most ${valueText(high)}`;
  return high === Infinity
    ? `at least ${valueText(low)}`
    : `${valueText(low)} to ${valueText(high)}`;
}

/** The bounds of one side that the other side passes in the wrong values, if all of them do. */
function passedBounds(sample: Sample, side: Side, other: Side): Bounds | undefined {
  const [low, high] = boundsOf(sample[side], sample.isLive);
  const passed: Bounds = [-Infinity, Infinity];
  for (const at of sample.wrong) {
    const [value, free] = [sample[side][at], sample[other][at]];
    if (value === low && free < low) passed[0] = low;
    else if (value === high && free > high) passed[1] = high;
    else return undefined;
  }
  return hasInnerValues(sample[side], [low, high]) ? passed : undefined;
}

async function heldBack(numbers: Numbers, side: Side, other: Side): Promise<Cause | undefined> {
  if (new Set(numbers.probes.map((probe) => probe[side])).size > 2) return undefined;
  const sample = await numbers.wide();
  const bounds = sample.wrong.length >= MIN_CLAMPED && passedBounds(sample, side, other);
  if (!bounds) return undefined;
  const corrected = { [other]: within(sample[other], bounds) };
  const support = await test(numbers, sample, corrected, { everywhere: true });
  if (support?.standing !== STANDING.proven) return undefined;
  const claim =
    side === 'ref'
      ? `The reference is clamped to ${boundsText(bounds)}, and the values are wrong only where they go beyond.`
      : `The values are clamped to ${boundsText(bounds)}, and are wrong only where the reference goes beyond.`;
  const correcting = side === 'ref' ? 'Clamping them' : 'Clamping the reference too';
  return {
    kind: 'region',
    message: `${claim} ${support.sentence(correcting)}`,
    ...backedBy(support),
  };
}

/** A lost or a stray saturation, or ReLU. */
export const clamped = correcting(
  async (numbers) => (await heldBack(numbers, 'ref', 'got')) ?? heldBack(numbers, 'got', 'ref'),
);
