import { MARK } from '../../compare/pair';
import { countOf, countText } from '../../protocol/number-text';
import { coverageText } from '../coverage';
import type { Numbers } from '../numbers';
import { locate, wrongCount, type Located } from '../regions';
import { STANDING, type Cause, type Detector, type StageFacts } from '../subject';
import { judge, uncorrected } from '../trial';

const MIN_KEPT = 2;
const EITHER = ' Either no store reached them, or the stage stored them unchanged.';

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
): Promise<{ places: Uint32Array; place?: Located; text: string }> {
  const total = numbers.measurement.totals.sum[kind];
  const sample = await numbers.wide();
  const places = sample.where((at) => sample.marks[at] === MARK[kind]);
  const place = locate(numbers, sample, places, total);
  return { places, place, text: extentText(numbers, total, sample.flat[places[0]], place) };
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
    sample.windows.isWhole ? kept : sample.wrong,
    wrongCount(numbers),
    sample.where((at) => sample.isLive[at] > 0),
  );
  const where = sample.windows.isWhole
    ? `: ${extentText(numbers, kept.length, sample.flat[kept[0]], place)}`
    : place
      ? `, and lie only in ${place.text}`
      : '';
  const reason = await coverageText(numbers, stage, { places: kept, place, held });
  const tried = sample.windows.isWhole ? '' : ' that were tried';
  return {
    kind: 'unwritten',
    message: `The wrong values${tried} are what it held before the stage${where}.${reason || EITHER}`,
    standing: STANDING.proven,
    regions: place?.regions,
  };
}

export const unwritten: Detector = async ({ numbers, stage }) => {
  if (!numbers) return undefined;
  if (numbers.measurement.totals.sum.unwritten === 0) return stage && unchanged(numbers, stage);
  const { places, place, text } = await marked(numbers, 'unwritten');
  return {
    kind: 'unwritten',
    message: `No store reached ${text}.${stage ? await coverageText(numbers, stage, { places, place }) : ''}`,
    standing: STANDING.observed,
    regions: place?.regions,
  };
};
