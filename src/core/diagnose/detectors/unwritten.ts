import type { Dispatch } from '../../case/graph';
import { MARK } from '../../compare/pair';
import { countOf, countText } from '../../protocol/number-text';
import type { Numbers } from '../numbers';
import { locate, type Located } from '../regions';
import { reachesEnd, type Band } from '../regions/band';
import { axisNouns } from '../regions/text';
import { isPowerOfTwo } from '../sizes';
import { STANDING, type Cause, type Detector, type StageFacts } from '../subject';
import { judge, uncorrected } from '../trial';

const MAX_PER_INVOCATION = 16;
const MAX_PER_WORKGROUP = 4096;
const MIN_KEPT = 2;

const product = (sizes: readonly number[]): number => sizes.reduce((all, size) => all * size, 1);

/** Whether the tail starts just where the invocations or the workgroups run out. */
function coverage({ workgroups, kernel }: Dispatch, tail: Band, { axes, count }: Numbers) {
  const { coordinate, from } = tail;
  if (!Array.isArray(workgroups) || coordinate.kind === 'diagonal' || !reachesEnd(tail)) return [];
  const isSlowest = coordinate.stride * coordinate.size === count;
  const tails = [{ ...coordinate, from }];
  if (isSlowest && coordinate.stride > 1)
    tails.push({ ...coordinate, number: -1, size: count, from: from * coordinate.stride });
  const { workgroupSize } = kernel;
  const isGrid = workgroups.filter((groups) => groups > 1).length > 1 || workgroupSize[1] > 1;
  const dimensions = workgroups.map((groups, at) => ({
    groups,
    size: workgroupSize[at],
    along: isGrid ? ` along ${'xyz'[at]}` : '',
  }));
  dimensions.push({ groups: product(workgroups), size: product(workgroupSize), along: '' });
  return tails.flatMap((each) =>
    dimensions.flatMap(({ groups, size, along }) => {
      const [perGroup, perInvocation] = [each.from / groups, each.from / groups / size];
      const byInvocation =
        size > 1 &&
        perInvocation >= 1 &&
        perInvocation <= MAX_PER_INVOCATION &&
        isPowerOfTwo(perInvocation);
      const byGroup =
        groups > 1 && perGroup >= 1 && perGroup <= MAX_PER_WORKGROUP && isPowerOfTwo(perGroup);
      if (!byInvocation && !byGroup) return [];
      const share = byInvocation ? perInvocation : perGroup;
      const work =
        share > 1 ? `, at ${share} for each ${byInvocation ? 'invocation' : 'workgroup'}` : '';
      const covered = `${countText(each.from)} of ${countText(each.size)} ${axisNouns(axes, each)[1]}`;
      const launched = `${countOf(groups, 'workgroup')}${byInvocation ? ` of ${size}` : ''}${along}`;
      return { share, text: ` The dispatch covers ${covered}: ${launched}${work}.` };
    }),
  );
}

function dispatchText(stage: StageFacts | undefined, numbers: Numbers, place?: Located): string {
  const writers =
    stage?.launch.dispatches.filter(({ bindings }) =>
      bindings.some(({ writes, buffer }) => writes && buffer === stage.buffer),
    ) ?? [];
  if (stage?.buffer !== undefined && writers.length === 0)
    return ' No kernel of this stage stores to it.';
  if (writers.some(({ workgroups }) => Array.isArray(workgroups) && workgroups.includes(0)))
    return ' The dispatch has no workgroups.';
  // In an intersection, a tail is only a part of what the dispatch would have missed.
  const tails = place && (place.joined === 'any' || place.bands.length === 1) ? place.bands : [];
  const texts = tails.map((tail) => {
    const readings = writers.flatMap((dispatch) => coverage(dispatch, tail, numbers));
    return readings.sort((a, b) => a.share - b.share).at(0)?.text ?? '';
  });
  return texts.join('');
}

/** `all 64 values`, or `43 of 1,003 values, in …`. */
export function extentText(
  numbers: Numbers,
  count: number,
  first: number,
  place?: Located,
): string {
  const all = numbers.measurement.totals.sum.count;
  if (count === all) return all === 1 ? 'its one value' : `all ${countOf(all, 'value')}`;
  const where = place ? `only in ${place.text}` : `first at ${numbers.placeText(first)}`;
  return `${countText(count)} of ${countOf(all, 'value')}, ${where}`;
}

/** Where the elements with a mark lie. */
export async function marked(
  numbers: Numbers,
  kind: 'unwritten' | 'readsOutput',
): Promise<{ place?: Located; text: string }> {
  const total = numbers.measurement.totals.sum[kind];
  const sample = await numbers.wide();
  const places = sample.where((at) => sample.marks[at] === MARK[kind]);
  const place = locate(numbers, sample, places, total);
  return { place, text: extentText(numbers, total, sample.flat[places[0]], place) };
}

/** An output that starts with contents is not poisoned, and shows a missing store by keeping them. */
async function unchanged(numbers: Numbers, stage: StageFacts): Promise<Cause | undefined> {
  const before = numbers.probes.length >= MIN_KEPT ? await stage.before() : undefined;
  if (!before) return undefined;
  const seen = await numbers.glance.valuesOf(before);
  if (!numbers.probes.every(({ at, got }) => seen[at] === got)) return undefined;
  const sample = await numbers.wide();
  const held = sample === numbers.glance ? seen : await sample.valuesOf(before);
  if (!sample.wrong.every((at) => held[at] === sample.got[at])) return undefined;
  const kept = sample.where(
    (at) => sample.isLive[at] > 0 && held[at] === sample.got[at] && held[at] !== sample.ref[at],
  );
  const got = sample.got.slice();
  for (const at of kept) got[at] = sample.ref[at];
  if (
    (await uncorrected(numbers, sample)).passes ||
    !(await judge(numbers, sample, { got })).passes
  )
    return undefined;
  const place = locate(
    numbers,
    sample,
    kept,
    undefined,
    sample.where((at) => sample.isLive[at] > 0),
  );
  const where = sample.windows.isWhole
    ? `in ${extentText(numbers, kept.length, sample.flat[kept[0]], place)}`
    : `wherever it is wrong${place ? `: ${place.text}` : ''}`;
  return {
    kind: 'unwritten',
    message: `It still holds what it held before the stage ${where}.${dispatchText(stage, numbers, place)}`,
    standing: STANDING.proven,
    regions: place?.regions,
  };
}

export const unwritten: Detector = async ({ numbers, stage }) => {
  if (!numbers) return undefined;
  if (numbers.measurement.totals.sum.unwritten === 0) return stage && unchanged(numbers, stage);
  const { place, text } = await marked(numbers, 'unwritten');
  return {
    kind: 'unwritten',
    message: `No store reached ${text}.${dispatchText(stage, numbers, place)}`,
    standing: STANDING.observed,
    regions: place?.regions,
  };
};
