import { countOf, countText } from './number-text';
import type { AdapterSetting } from './run';
import type { PointSpec, PointVerdict, SweepReport } from './sweep';

export const adapterText = ({ name = '', subgroupSize }: AdapterSetting): string =>
  subgroupSize === undefined ? name : `${name} with subgroups of ${subgroupSize}`;

/** What tells a point from others with the same params, such as `seed 2, tiny inputs`. */
export const conditionsText = ({ seed, inputs, adapter }: Omit<PointSpec, 'params'>): string =>
  [
    seed ? `seed ${seed}` : '',
    inputs ? `${inputs} inputs` : '',
    adapter ? adapterText(adapter) : '',
  ]
    .filter(Boolean)
    .join(', ');

export const paramsText = (params: PointSpec['params']): string =>
  Object.entries(params)
    .map(([name, value]) => `${name}=${String(value)}`)
    .join(' ');

export const pointText = (point: PointSpec): string =>
  [paramsText(point.params), conditionsText(point)].filter(Boolean).join(', ') ||
  'the case as written';

const WORDS: Record<PointVerdict, string> = {
  pass: 'passed',
  fail: 'failed',
  vacuous: 'vacuous',
  error: 'could not run',
  refused: 'refused',
  inconclusive: 'inconclusive',
};

/** `300 points: 290 passed, 10 failed. They cover all 300 combinations.` */
export function pointCounts({ points, combinations }: SweepReport): string {
  const counts = Object.entries(WORDS).flatMap(([verdict, word]) => {
    const count = points.filter((point) => point.verdict === verdict).length;
    return count > 0 ? [`${countText(count)} ${word}`] : [];
  });
  const covered = new Set(points.map(({ params }) => paramsText(params))).size;
  const share = covered === combinations ? 'all' : `${countText(covered)} of`;
  const extent =
    combinations > 1 ? ` They cover ${share} ${countText(combinations)} combinations.` : '';
  return `${countOf(points.length, 'point')}: ${counts.join(', ')}.${extent}`;
}
