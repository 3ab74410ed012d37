import { countOf, countText, percentText, valueText } from '../../protocol/number-text';
import type { Numbers } from '../numbers';
import { locate, wrongCount, type Located } from '../regions';
import { isRange, membersOf } from '../regions/band';
import type { Sample } from '../sample';
import { copyOf } from '../scratch';
import { correcting, STANDING, type Cause } from '../subject';
import { judge, uncorrected } from '../trial';
import { isSeekable } from '../windows';
import { offsetText } from './offset';

/** A region with fewer wrong values than this is only where the largest errors happen to be. */
const MIN_DENSITY = 0.2;
/** Otherwise one error is everywhere, and the region is merely where it crosses the limit. */
const MAX_OUTSIDE_ERROR = 1 / 8;
const MAX_SHARE_FOR_ONE_INDEX = 0.9;
const MIN_ALIKE = 3;
/** Fewer than this fall into some region by chance, unless they fill it. */
const MIN_SCATTERED = 8;
const SAME_OFFSET = 1e-3;

function isTelling(numbers: Numbers, sample: Sample, place: Located): boolean {
  const { wrong, flat } = sample;
  const isAtEnd = flat[wrong[0]] === 0 || flat[wrong[wrong.length - 1]] === numbers.count - 1;
  const isFull = wrong.length === place.size;
  if (wrong.length < MIN_ALIKE) return isAtEnd && isFull;
  if (wrong.length < MIN_SCATTERED && !isFull) return false;
  // Many faults spare the ends of an axis, where there is nothing to add, rotate or reorder.
  const sparesOneIndex = place.bands.every(
    (band) => isRange(band) && band.length >= band.coordinate.size - (band.from === 1 ? 2 : 1),
  );
  const isNearlyAll = sparesOneIndex && place.share > MAX_SHARE_FOR_ONE_INDEX;
  return place.density >= MIN_DENSITY && !isNearlyAll;
}

/** What all wrong values have in common. */
function likenessOf({ wrong, got, ref }: Sample): string | undefined {
  if (wrong.length < MIN_ALIKE) return undefined;
  const [value, offset] = [got[wrong[0]], got[wrong[0]] - ref[wrong[0]]];
  if (wrong.every((at) => got[at] === value)) return valueText(value);
  const isAlike = (at: number): boolean =>
    Math.abs(got[at] - ref[at] - offset) <= SAME_OFFSET * Math.abs(offset);
  return wrong.every(isAlike) ? offsetText(offset) : undefined;
}

/** No region, but still the first thing that anyone would want to know. */
function constantOutput({ got, isLive, windows, wrong }: Sample): Cause | undefined {
  const value = got[wrong[0]];
  if (wrong.length < MIN_ALIKE || got.some((each, at) => isLive[at] > 0 && each !== value))
    return undefined;
  const message = `Every value ${windows.isWhole ? '' : 'that was tried '}is ${valueText(value)}.`;
  return { kind: 'note', message, standing: STANDING.partial };
}

/** The output twice, with NaN for the elements that lie on the other side of a region's edge. */
function split({ got, flat }: Sample, place: Located): Record<'inside' | 'outside', Float64Array> {
  const inside = copyOf(got);
  const outside = copyOf(got);
  const isInside = membersOf(place, flat);
  for (let at = 0; at < got.length; at++) (isInside[at] > 0 ? outside : inside)[at] = NaN;
  return { inside, outside };
}

export const region = correcting(async (numbers, { stage }) => {
  // Where runs differ, what one of them got right is luck.
  if (stage?.reruns) return undefined;
  const { job } = numbers.measurement;
  const sample = await numbers.wide();
  const { wrong, isLive, windows } = sample;
  const total = wrongCount(numbers);
  const hasSeenOnlyTheStart =
    numbers.count > numbers.subject.budget && ![job.pair.got, job.pair.ref].every(isSeekable);
  if (wrong.length === 0 || (hasSeenOnlyTheStart && wrong.length !== total)) return undefined;
  const live = sample.where((at) => isLive[at] > 0);
  const place = locate(numbers, sample, wrong, total, live);
  if (!place || !isTelling(numbers, sample, place)) return constantOutput(sample);

  if ((await uncorrected(numbers, sample)).passes) return undefined;
  const parts = split(sample, place);
  const rest = await judge(numbers, sample, { got: parts.outside });
  const inside = await judge(numbers, sample, { got: parts.inside });
  if (!(rest.relL1 <= MAX_OUTSIDE_ERROR * inside.relL1)) return undefined;
  const likeness = likenessOf(sample);
  const share =
    wrong.length === place.size ? 'all' : `${percentText(wrong.length / place.size)} of the`;
  const spared = inside.tried > place.size ? ' that are not zero or masked on both sides' : '';
  const extent =
    wrong.length === 1
      ? ''
      : windows.isWhole
        ? `: ${share} ${countOf(place.size, 'value')} there${spared}`
        : total
          ? `: ${countText(total)} values`
          : '';
  const others = windows.isWhole ? 'The other values' : 'The other values that were tried';
  const result = rest.passes ? 'pass' : 'are closer, but still fail together';
  return {
    kind: 'region',
    message: `It is wrong only in ${place.text}${extent}${likeness ? `, each ${likeness}` : ''}. ${others} ${result}.`,
    standing: rest.passes ? STANDING.confined : STANDING.partial,
    breadth: place.share,
    regions: place.regions,
  };
});
