import type { Row } from '../../../core/protocol/result';
import { whyUnmeasured } from '../../../core/report/unmeasured';
import { powerText } from './power-text';

/** What a logarithmic axis has no place for. */
export type Lane = 'zero' | 'nan' | 'infinite' | 'unmeasured';

export function laneOf(row: Row): Lane | undefined {
  if (typeof row.relL1 === 'number') return row.relL1 === 0 ? 'zero' : undefined;
  return whyUnmeasured(row) ? 'unmeasured' : row.relL1 === 'NaN' ? 'nan' : 'infinite';
}

const LABELS: Record<Lane, string> = {
  zero: '0',
  infinite: 'Inf',
  nan: 'NaN',
  unmeasured: 'no figure',
};
const UPPER_LANES = ['infinite', 'nan', 'unmeasured'] as const;
const MAX_INTERVALS = 4;
const TICK_PX = 18;
/** A lane's band, and the gap that parts it from the decades. A low chart has narrower ones. */
const LANE_PX = { least: 16, most: 26 };
const BAND_SHARE = 0.7;
const MIN_DECADES_PX = 12;

/** Heights are in decades, so an error of 1e-3 lies at -3. */
export interface ErrorScale {
  min: number;
  max: number;
  /** Where the axis stands for numbers. */
  decades: [floor: number, ceiling: number];
  bands: { lane: Lane; from: number; to: number }[];
  labels: Map<number, string>;
  heightOf(row: Row): number;
}

function tickedDecades(floor: number, ceiling: number, px: number): number[] {
  const intervals = Math.max(1, Math.min(MAX_INTERVALS, Math.floor(px / TICK_PX)));
  const stride = Math.ceil((ceiling - floor) / intervals);
  const all = Array.from({ length: ceiling - floor + 1 }, (_, index) => floor + index);
  const round = all.filter((decade) => decade % stride === 0);
  return round.length > 1 ? round : [floor, ceiling];
}

/** Whole decades around every error and limit, with the lanes that are in use below and above. */
export function errorScale(
  { least, most, lanes }: { least: number; most: number; lanes: ReadonlySet<Lane> },
  plotPx: number,
): ErrorScale {
  const [low, high] = most > 0 ? [least, most].map(Math.log10) : [0, 0];
  const [floor, ceiling] = [Math.floor(low - 0.3), Math.ceil(high + 0.3)];
  const lanePx = Math.max(LANE_PX.least, Math.min(LANE_PX.most, plotPx / 8));
  const decadesPx = Math.max(plotPx - lanes.size * lanePx, MIN_DECADES_PX);
  const pitch = (lanePx * (ceiling - floor)) / decadesPx;
  const band = BAND_SHARE * pitch;

  const bands: ErrorScale['bands'] = UPPER_LANES.filter((lane) => lanes.has(lane)).map(
    (lane, place) => {
      const to = ceiling + (place + 1) * pitch;
      return { lane, from: to - band, to };
    },
  );
  const max = bands.at(-1)?.to ?? ceiling;
  const min = lanes.has('zero') ? floor - pitch : floor;
  if (lanes.has('zero')) bands.push({ lane: 'zero', from: min, to: min + band });

  const middles = new Map<Lane | undefined, number>();
  const labels = new Map<number, string>();
  for (const decade of tickedDecades(floor, ceiling, decadesPx))
    labels.set(decade, powerText(Number(`1e${decade}`)));
  for (const { lane, from, to } of bands) {
    middles.set(lane, (from + to) / 2);
    labels.set((from + to) / 2, LABELS[lane]);
  }
  const heightOf = (row: Row) => middles.get(laneOf(row)) ?? Math.log10(Number(row.relL1));
  return { min, max, decades: [floor, ceiling], bands, labels, heightOf };
}
