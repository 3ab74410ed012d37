import type { Dispatch } from '../case/graph';
import { countOf, countText } from '../protocol/number-text';
import { elementCount } from '../tensor/tensor';
import type { Size3 } from '../wgsl/reflect';
import type { Numbers } from './numbers';
import type { Located } from './regions';
import { bandHolds, reachesEnd, type Band } from './regions/band';
import { axisNouns } from './regions/text';
import type { StageFacts } from './subject';

const MAX_RERUNS = 3;

/** One way in which a dispatch could end just where a tail starts. */
interface Reading {
  dispatch: Dispatch;
  /** With one more workgroup where it falls short. */
  grown: Size3;
  /** The indices that each invocation, or else each workgroup, would then have. */
  share: number;
  text: string;
}

function readingsOf(dispatch: Dispatch, tail: Band, { axes, count }: Numbers): Reading[] {
  const { workgroups, kernel } = dispatch;
  const { coordinate, from } = tail;
  if (!Array.isArray(workgroups) || coordinate.kind === 'diagonal' || !reachesEnd(tail)) return [];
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
        dispatch,
        grown,
        share,
        text: ` The dispatch covers ${covered}: ${launched}${work}.`,
      };
    }),
  );
}

/** A loop or a guard can end at the same place, so a larger dispatch has to reach further. */
async function confirmed(
  numbers: Numbers,
  stage: StageFacts,
  tail: Band,
  readings: Reading[],
): Promise<string> {
  const sample = await numbers.wide();
  for (const { dispatch, grown, share, text } of readings.slice(0, MAX_RERUNS)) {
    const output = await stage.rerun({
      editWorkgroups: (each) => (each === dispatch ? grown : each.workgroups),
    });
    if (!output) return share === 1 ? text : '';
    const before = await sample.valuesOf(numbers.measurement.job.pair.got);
    const after = await sample.valuesOf(output);
    if (
      after.some((value, at) => !Object.is(value, before[at]) && bandHolds(tail, sample.flat[at]))
    )
      return text;
  }
  return '';
}

/** What a stage's dispatches have to do with the elements that it left unwritten. */
export async function coverageText(
  numbers: Numbers,
  stage: StageFacts,
  place?: Located,
): Promise<string> {
  const writers = stage.launch.dispatches.filter(({ bindings }) =>
    bindings.some(({ writes, buffer }) => writes && buffer === stage.buffer),
  );
  if (writers.length === 0) return ' No kernel of this stage stores to it.';
  if (writers.some(({ workgroups }) => Array.isArray(workgroups) && workgroups.includes(0)))
    return ' The dispatch has no workgroups.';
  // In an intersection, a tail is only a part of what the dispatch would have missed.
  const tails = place && (place.joined === 'any' || place.bands.length === 1) ? place.bands : [];
  let text = '';
  for (const tail of tails) {
    const readings = writers.flatMap((dispatch) => readingsOf(dispatch, tail, numbers));
    text += await confirmed(
      numbers,
      stage,
      tail,
      readings.sort((a, b) => a.share - b.share),
    );
  }
  return text;
}
