import type {
  CustomSeriesRenderItemAPI,
  CustomSeriesRenderItemReturn,
  EChartsOption,
} from 'echarts';
import { palette } from '../../theme/palette';
import type { Area, Cell } from './types';

const DIGIT_PX = 7;
/** Wide enough that an outline leaves the pixel within it uncovered. */
const MIN_OUTLINE_PX = 13;

type Margins = Record<'left' | 'right' | 'top' | 'bottom', number>;

export const marginsFor = (rows: number): Margins => ({
  left: 12 + DIGIT_PX * String(rows).length,
  right: 6,
  top: 7,
  bottom: 20,
});

/** A cell is centred on its index, so a tick points at the cell that it names. */
function axisOver([start, end]: [number, number], ticks: number) {
  const rough = Math.max(1, (end - start) / ticks);
  const stride = 2 ** Math.ceil(Math.log2(rough));
  const first = Math.ceil(start / stride) * stride;
  const customValues = Array.from(
    { length: Math.ceil((end - first) / stride) },
    (_, index) => first + index * stride,
  );
  return {
    type: 'value' as const,
    min: start - 0.5,
    max: end - 0.5,
    splitLine: { show: false },
    axisLine: { show: true, onZero: false },
    axisTick: { show: true, length: 3, customValues },
    axisLabel: { margin: 4, customValues, formatter: String },
  };
}

function boxOf({ rows, columns }: Area, api: CustomSeriesRenderItemAPI, minPx = 0) {
  const [left, top] = api.coord([columns[0] - 0.5, rows[0] - 0.5]);
  const [right, bottom] = api.coord([columns[1] - 0.5, rows[1] - 0.5]);
  const [width, height] = [Math.max(right - left, minPx), Math.max(bottom - top, minPx)];
  return { x: (left + right - width) / 2, y: (top + bottom - height) / 2, width, height };
}

export function mapOption(
  view: Area,
  margins: Margins,
  picture: { area: Area; canvas: HTMLCanvasElement } | undefined,
  marks: Area[],
  cell: Cell | undefined,
): EChartsOption {
  const { text, surface } = palette.value;
  const cursor: Area[] = cell
    ? [{ rows: [cell.row, cell.row + 1], columns: [cell.column, cell.column + 1] }]
    : [];

  function draw(api: CustomSeriesRenderItemAPI): CustomSeriesRenderItemReturn {
    // A halo under each outline keeps it visible on any colour of the ramp.
    const outline = (area: Area, lineDash?: number[]) =>
      [
        { stroke: surface, lineWidth: 3.5 },
        { stroke: text, lineWidth: 1.5, lineDash },
      ].map((style) => ({
        type: 'rect' as const,
        shape: boxOf(area, api, MIN_OUTLINE_PX),
        style: { fill: 'none', ...style },
      }));
    const image = picture && {
      type: 'image' as const,
      style: { image: picture.canvas, ...boxOf(picture.area, api) },
    };
    const children = [
      ...(image ? [image] : []),
      ...marks.flatMap((area) => outline(area, [4, 3])),
      ...cursor.flatMap((area) => outline(area)),
    ];
    return { type: 'group', children };
  }

  return {
    grid: { ...margins, outerBoundsMode: 'none' },
    xAxis: axisOver(view.columns, 8),
    yAxis: { ...axisOver(view.rows, 6), inverse: true },
    series: {
      type: 'custom',
      silent: true,
      clip: true,
      data: [[view.columns[0], view.rows[0]]],
      renderItem: (_, api) => draw(api),
    },
  };
}
