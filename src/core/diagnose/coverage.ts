import type { Dispatch } from '../case/graph';
import { countOf, countText } from '../protocol/number-text';
import { elementCount, type Tensor } from '../tensor/tensor';
import type { Size3 } from '../wgsl/reflect';
import { indexOn, type Axis, type Numbers } from './numbers';
import type { Located } from './regions';
import { bandHolds, reachesEnd, type Band } from './regions/band';
import { axisNouns } from './regions/text';
import type { Sample } from './sample';
import type { StageFacts } from './subject';
import { judge } from './trial';

const MAX_RERUNS = 3;

/** The elements that a stage seems to have left alone. */
interface Missed {
  /** Indices into the wide sample. */
  places: Uint32Array;
  place?: Located;
  /** What the sample held before the stage, unless that was poison. */
  held?: Float64Array;
}

/** One way in which a dispatch could end just where a tail starts. */
interface Reading {
  /** The axis, or C order, that the workgroups would divide, and where they would end on it. */
  tail: Axis & { from: number };
  /** The indices of one workgroup. */
  step: number;
  /** With one more workgroup where it falls short. */
  grown: Size3;
  /** The indices that each invocation, or else each workgroup, would then have. */
  share: number;
  /** It has just as many invocations as there are elements before the tail, which needs no run. */
  isOneToOne: boolean;
  text: string;
}

function readingsOf(dispatch: Dispatch, tail: Band, { axes, count }: Numbers): Reading[] {
  const { workgroups, kernel } = dispatch;
  const { coordinate, from } = tail;
  if (!Array.isArray(workgroups) || coordinate.kind === 'diagonal') return [];
  const tails = [{ ...coordinate, from }];
  if (coordinate.stride > 1 && coordinate.stride * coordinate.size === count)
    tails.push({ ...coordinate, number: -1, size: count, from: from * coordinate.stride });
  const { workgroupSize } = kernel;
  const isGrid = workgroups[1] * workgroups[2] * workgroupSize[1] * workgroupSize[2] > 1;
  const dimensions = workgroups.map((groups, at) => ({
    at,
    groups,
    size: workgroupSize[at],
    along: isGrid ? ` along ${'xyz'[at]}` : '',
  }));
  const whole = { groups: elementCount(workgroups), size: elementCount(workgroupSize) };
  dimensions.push({ at: workgroups[1] > 1 ? 1 : 0, ...whole, along: '' });
  return tails.flatMap((each) =>
    dimensions.flatMap(({ at, groups, size, along }) => {
      if (each.from % groups !== 0 || (groups * size === 1 && at > 0)) return [];
      const byInvocation = size > 1 && each.from % (groups * size) === 0;
      const share = each.from / groups / (byInvocation ? size : 1);
      const work =
        share > 1
          ? `, at ${countText(share)} for each ${byInvocation ? 'invocation' : 'workgroup'}`
          : '';
      const covered = `${countText(each.from)} of ${countText(each.size)} ${axisNouns(axes, each)[1]}`;
      const launched = `${countOf(groups, 'workgroup')}${byInvocation ? ` of ${size}` : ''}${along}`;
      const grown = workgroups.with(at, workgroups[at] + 1) as Size3;
      return {
        tail: each,
        step: each.from / groups,
        grown,
        share,
        isOneToOne: byInvocation && share === 1 && along === '' && each.size === count,
        text: ` The dispatch covers ${covered}: ${launched}${work}.`,
      };
    }),
  );
}

/** Whether a run of one workgroup ends just where a reading says that the second begins. */
function matchesOne(
  { tail, step }: Reading,
  sample: Sample,
  stored: Uint32Array,
  one: Float64Array,
) {
  let [expected, reached] = [-1, -1];
  for (const at of stored) {
    const index = indexOn(tail, sample.flat[at]);
    if (index < step) expected = Math.max(expected, index);
    if (one[at] === sample.got[at]) reached = Math.max(reached, index);
  }
  return reached === expected;
}

/**
 * Whether one more workgroup stores all that it should of the tail. Where the tensor had contents,
 * any stray store would change them, so the values must also be right.
 */
async function fillsNext(
  numbers: Numbers,
  { tail, step }: Reading,
  { places, held }: Missed,
  output: Tensor,
): Promise<boolean> {
  const sample = await numbers.wide();
  const before = await sample.valuesOf(numbers.measurement.job.pair.got);
  const after = await sample.valuesOf(output);
  const next = places.filter((at) => indexOn(tail, sample.flat[at]) < tail.from + step);
  if (next.length === 0 || next.some((at) => Object.is(after[at], before[at]))) return false;
  if (!held) return true;
  const got = new Float64Array(sample.length).fill(NaN);
  for (const at of next) got[at] = after[at];
  return (await judge(numbers, sample, { got })).passes;
}

/**
 * A loop or a guard can end at the same place, so a larger dispatch has to reach further. That is
 * not enough, since one more workgroup along the wrong axis spills into the next row. So a run of
 * one workgroup first shows how the work is divided.
 */
async function confirmed(
  numbers: Numbers,
  stage: StageFacts,
  dispatch: Dispatch,
  readings: Reading[],
  missed: Missed,
): Promise<string> {
  if (readings.length === 0) return '';
  const runWith = (workgroups: Size3): Promise<Tensor | undefined> =>
    stage.rerun({ editWorkgroups: (each) => (each === dispatch ? workgroups : each.workgroups) });
  const output = await runWith([1, 1, 1]);
  if (!output) return readings.find(({ isOneToOne }) => isOneToOne)?.text ?? '';
  const sample = await numbers.wide();
  const one = await sample.valuesOf(output);
  const stored = sample.where(
    (at) => sample.isLive[at] > 0 && sample.got[at] !== missed.held?.[at],
  );
  const matching = readings.filter((reading) => matchesOne(reading, sample, stored, one));
  const least = Math.min(...matching.map(({ share }) => share));
  for (const reading of matching.filter(({ share }) => share === least).slice(0, MAX_RERUNS)) {
    const grown = await runWith(reading.grown);
    if (grown && (await fillsNext(numbers, reading, missed, grown))) return reading.text;
  }
  return '';
}

/** What a stage's dispatches have to do with the elements that it left unwritten. */
export async function coverageText(
  numbers: Numbers,
  stage: StageFacts,
  missed: Missed,
): Promise<string> {
  const writers = stage.launch.dispatches.filter(({ bindings }) =>
    bindings.some(({ writes, buffer }) => writes && buffer === stage.buffer),
  );
  if (writers.length === 0) return ' No kernel of this stage stores to it.';
  if (writers.some(({ workgroups }) => Array.isArray(workgroups) && workgroups.includes(0)))
    return ' The dispatch has no workgroups.';
  const { place } = missed;
  // In an intersection, a tail is only a part of what the dispatch would have missed.
  const tails = place && (place.joined === 'any' || place.bands.length === 1) ? place.bands : [];
  const { flat } = await numbers.wide();
  let text = '';
  for (const tail of tails.filter(reachesEnd)) {
    const others = tails.filter((other) => other !== tail);
    const places = missed.places.filter((at) => !others.some((band) => bandHolds(band, flat[at])));
    for (const dispatch of writers.slice(-MAX_RERUNS)) {
      const readings = readingsOf(dispatch, tail, numbers);
      const sentence = await confirmed(numbers, stage, dispatch, readings, { ...missed, places });
      text += sentence;
      if (sentence) break;
    }
  }
  return text;
}
