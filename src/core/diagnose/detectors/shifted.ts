import type { Values } from '../../dtypes';
import { countText } from '../../protocol/number-text';
import { indexOn, type Axis, type Numbers, type Probe } from '../numbers';
import type { Move } from '../reference';
import type { Band } from '../regions/band';
import { drawRegion } from '../regions/draw';
import { axisNouns, listText } from '../regions/text';
import { scratch } from '../scratch';
import { correcting, STANDING, type Cause } from '../subject';
import { backedBy, testMoves, valuesText } from '../trial';

/** Every distance up to this is tried, and beyond it `STEPS` along each axis. */
const REACH = 1024;
const STEPS = [1, 2, 3, 4, 8, 16, 32, 64, 128, 256];
const VOTERS = 8;
const MAX_DISTANCES = 2;
/** A shift that leaves this much of the row unexplained is no whole explanation. */
const MAX_LOST_SHARE = 1 / 3;

/** The output holds what the reference has `by` indices further along an axis. */
interface Step {
  axis: Axis;
  by: number;
}

interface Shift {
  move: Move;
  steps: Step[];
  wraps: boolean;
}

function shiftOf(steps: Step[], wraps: boolean): Shift {
  const move: Move = (flat) => {
    let source = flat;
    for (const { axis, by } of steps) {
      const index = indexOn(axis, flat);
      const wrapped = index + by - Math.floor((index + by) / axis.size) * axis.size;
      if (!wraps && wrapped !== index + by) return -1;
      source += (wrapped - index) * axis.stride;
    }
    return source;
  };
  return { move, steps, wraps };
}

/** The ways to read a distance in C order, those that explain the edges too coming first. */
function shiftsBy({ axes, count }: Numbers, distance: number): Shift[] {
  let rest = distance;
  const steps = axes.flatMap((axis) => {
    const by = Math.round(rest / axis.stride);
    rest -= by * axis.stride;
    return by === 0 ? [] : { axis, by };
  });
  if (steps.some(({ axis, by }) => Math.abs(by) >= axis.size)) return [];
  const flat = [{ axis: { number: -1, size: count, stride: 1 }, by: distance }];
  const readings = steps.length === 1 && steps[0].axis === axes[0] ? [steps] : [steps, flat];
  return [
    ...readings.map((each) => shiftOf(each, true)),
    ...readings.toReversed().map((each) => shiftOf(each, false)),
  ];
}

/** Takes off `left` the share of the probe's error that each value would mend. */
function vote({ got, ref }: Probe, values: Values, left: Float64Array): void {
  const error = Math.abs(got - ref);
  for (let at = 0; at < values.length; at++) {
    const distance = Math.abs(got - values[at]);
    if (distance < error) left[at] -= 1 - distance / error;
  }
}

/** The distances at which the reference is nearest to a few probes. */
async function nearbyDistances(numbers: Numbers): Promise<number[]> {
  const reference = await numbers.reference();
  const reach = Math.min(REACH, numbers.count - 1);
  const voters = numbers.probes.slice(0, VOTERS);
  const left = scratch(Float64Array, 2 * reach + 1).fill(voters.length);
  for (const probe of voters) {
    const from = Math.max(probe.flat - reach, 0);
    const values = await reference.range(from, probe.flat + reach + 1);
    vote(probe, values, left.subarray(from - probe.flat + reach));
  }
  const distances: number[] = [];
  for (let at = 0; at < left.length; at++)
    if (left[at] < voters.length / 2) distances.push(at - reach);
  // Rounded, so that of two that fit alike the shorter wins.
  const cost = (distance: number): number => Math.round(16 * left[distance + reach]);
  return distances
    .sort((a, b) => cost(a) - cost(b) || Math.abs(a) - Math.abs(b))
    .slice(0, MAX_DISTANCES);
}

async function farDistances(numbers: Numbers): Promise<number[]> {
  const far = numbers.axes.flatMap((axis) =>
    STEPS.filter((by) => by < axis.size && by * axis.stride > REACH)
      .flatMap((by) => [-by, by])
      .map((by) => ({ distance: by * axis.stride, ...shiftOf([{ axis, by }], false) })),
  );
  return (await numbers.promising(far)).slice(0, 1).map(({ distance }) => distance);
}

function stepText({ axis, by }: Step, { axes }: Numbers): string {
  const [one, many] = axisNouns(axes, axis);
  const order = axis.number < 0 ? ' in C order' : '';
  return `${countText(Math.abs(by))} ${Math.abs(by) === 1 ? one : many} too ${by > 0 ? 'early' : 'late'}${order}`;
}

/** The edge that holds nothing of the reference. */
const lostEdge = ({ axis, by }: Step): Band => ({
  coordinate: { kind: axis.number < 0 ? 'flat' : 'axis', ...axis },
  from: by > 0 ? axis.size - by : 0,
  length: Math.abs(by),
});

async function bestOf(numbers: Numbers, shifts: Shift[]): Promise<Cause | undefined> {
  const promising = new Set(await numbers.promising(shifts));
  const best = await testMoves(
    numbers,
    shifts.filter((shift) => promising.has(shift)),
  );
  if (!best) return undefined;
  const { candidate, support } = best;
  const { steps, move } = candidate;
  const wraps = candidate.wraps && support.standing === STANDING.proven;
  const { glance } = numbers;
  const flat = glance.flat[glance.wrong.find((at) => move(glance.flat[at]) >= 0) ?? 0];
  const example =
    support.standing === STANDING.proven
      ? `: ${numbers.placeText(flat)} holds the reference's ${numbers.placeText(move(flat))}`
      : '';
  const claim = `${valuesText(support)} come ${listText(steps.map((step) => stepText(step, numbers)))}${wraps ? ', wrapping round' : ''}${example}.`;
  const losesMuch =
    !wraps && steps.some(({ axis, by }) => Math.abs(by) > MAX_LOST_SHARE * axis.size);
  return {
    kind: 'shifted',
    message: `${claim} ${support.sentence('Moving them back')}`,
    ...backedBy(support),
    ...(losesMuch &&
      support.standing === STANDING.proven && { standing: STANDING.confined, breadth: 1 }),
    regions: support.isEverywhere
      ? drawRegion({ bands: steps.map(lostEdge), joined: 'any' }, numbers.measurement.shape)
      : undefined,
    retest: correcting((other) => bestOf(other, [candidate])),
  };
}

export const shifted = correcting(async (numbers) => {
  if (numbers.probes.length === 0) return undefined;
  const distances = [...(await nearbyDistances(numbers)), ...(await farDistances(numbers))];
  return bestOf(
    numbers,
    distances.flatMap((distance) => shiftsBy(numbers, distance)),
  );
});
