import { MARK } from '../compare/pair';
import { ELEMENT_FACTOR } from '../compare/rules';
import { readValues } from '../tensor/read';
import type { Numbers } from './numbers';
import { divisorsOf } from './sizes';
import { isSeekable } from './windows';

/** Equal values make several readings fit, and this many are followed. */
const MAX_BRANCHES = 3;
const MAX_STEPS = 32;
/** Any other order of axes leaves at least this share of the values wrong. */
const MIN_MOVED = 1 / 8;

/** An axis of the output, and the stride that it has in the reference. */
export interface HiddenAxis {
  size: number;
  stride: number;
}

/** Axes of one tensor take up separate ranges of strides. */
const overlaps = (a: HiddenAxis, b: HiddenAxis): boolean =>
  a.stride < b.stride * b.size && b.stride < a.stride * a.size;

/**
 * Reads a transposition off the values, for axes that the shape does not show: a flat dump, merged
 * heads, a pixel shuffle. Element 1 of the output tells the stride of its last axis, the run that
 * keeps that stride tells its size, and the element after the run starts the next axis.
 */
export async function hiddenAxes(numbers: Numbers): Promise<HiddenAxis[][]> {
  const { count, subject } = numbers;
  const { job, totals } = numbers.measurement;
  if (count > subject.budget && !isSeekable(job.pair.got)) return [];
  const slack = ELEMENT_FACTOR * (job.rules.defaultRelative ?? 0);
  const typical = totals.sum.absRef / totals.sum.live;
  const { glance, probes } = numbers;
  const matches = (value: number, wanted: number, times = 1): boolean =>
    value === wanted || Math.abs(value - wanted) <= times * slack * (Math.abs(value) + typical);
  // Values that match where they are, or nearly, tell nothing of where they came from.
  const isMostlyRight = glance.wrong.length < glance.length * (totals.sum.live / count) * MIN_MOVED;
  if (
    isMostlyRight ||
    probes.filter(({ got, ref }) => matches(got, ref, 2)).length > probes.length / 2
  )
    return [];
  const reference = await numbers.reference();
  const divisors = divisorsOf(count);
  const outputAt = async (flat: number): Promise<number> =>
    flat < glance.length && glance.flat[flat] === flat && glance.marks[flat] === MARK.compared
      ? glance.got[flat]
      : (await readValues(job.pair.got, flat, 1))[0];

  /** Infinite where the two do not match. */
  async function gap(value: number, source: number): Promise<number> {
    const wanted = await reference.at(source);
    return matches(value, wanted) ? Math.abs(value - wanted) || 0 : Infinity;
  }

  async function longestRun(
    step: number,
    stride: number,
    taken: HiddenAxis[],
  ): Promise<HiddenAxis | undefined> {
    for (const size of divisors.slice(1).reverse()) {
      const axis = { size, stride };
      if (count % (step * size) !== 0 || count % (stride * size) !== 0) continue;
      let holds = !taken.some((other) => overlaps(axis, other));
      // Another axis could start at any divisor.
      const starts = divisors.filter((index) => index > 1 && index < size && size % index === 0);
      for (const index of [size - 1, ...starts]) {
        holds &&= (await gap(await outputAt(step * index), stride * index)) < Infinity;
      }
      if (holds) return axis;
    }
    return undefined;
  }

  let stepsLeft = MAX_STEPS;
  async function extend(step: number, taken: HiddenAxis[]): Promise<HiddenAxis[][]> {
    if (step === count) return taken.length > 1 ? [taken] : [];
    if (stepsLeft-- <= 0) return [];
    const value = await outputAt(step);
    const strides: [stride: number, gap: number][] = [];
    for (const stride of divisors.slice(0, -1)) strides.push([stride, await gap(value, stride)]);
    const nearest = strides
      .filter(([, distance]) => distance < Infinity)
      .sort(([, a], [, b]) => a - b);
    const readings: HiddenAxis[][] = [];
    for (const [stride] of nearest.slice(0, MAX_BRANCHES)) {
      const axis = await longestRun(step, stride, taken);
      if (axis) readings.push(...(await extend(step * axis.size, [axis, ...taken])));
    }
    return readings;
  }
  return extend(1, []);
}
