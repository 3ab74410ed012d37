import type {
  CustomSeriesRenderItemAPI,
  CustomSeriesRenderItemReturn,
  EChartsOption,
} from 'echarts';
import { palette } from '../../theme/palette';
import { ticksOver } from './ticks';
import type { Area, Cell, Naming } from './types';

const DIGIT_PX = 7;
const LABEL_PX = 15;
const MAX_TICKS = { rows: 6, columns: 8 };
/** Wide enough that an outline leaves the pixel within it uncovered. */
const MIN_OUTLINE_PX = 13;

type Margins = Record<'left' | 'right' | 'top' | 'bottom', number>;

interface Frame {
  margins: Margins;
  /** Of the plot. */
  heightPx: number;
  naming: Naming;
}

export const marginsFor = (longestLabel: string): Margins => ({
  left: 12 + DIGIT_PX * longestLabel.length,
  right: 6,
  top: 7,
  bottom: 20,
});

/** A cell is centred on its index, so a tick points at the cell that it names. */
function axisOver(
  [start, end]: [number, number],
  customValues: number[],
  formatter: (tick: number) => string,
) {
  return {
    type: 'value' as const,
    min: start - 0.5,
    max: end - 0.5,
    splitLine: { show: false },
    axisLine: { show: true, onZero: false },
    axisTick: { show: true, length: 3, customValues },
    axisLabel: { margin: 4, customValues, formatter },
  };
}

function boxOf({ rows, columns }: Area, api: CustomSeriesRenderItemAPI, minPx = 0) {
  const [left, top] = api.coord([columns[0] - 0.5, rows[0] - 0.5]);
  const [right, bottom] = api.coord([columns[1] - 0.5, rows[1] - 0.5]);
  const [width, height] = [Math.max(right - left, minPx), Math.max(bottom - top, minPx)];
  return { x: (left + right - width) / 2, y: (top + bottom - height) / 2, width, height };
}

function axesOf({ rows, columns }: Area, { heightPx, naming }: Frame): EChartsOption {
  const rowTicks = ticksOver(rows, Math.min(MAX_TICKS.rows, heightPx / LABEL_PX), naming.rowSizes);
  const down = axisOver(rows, rowTicks, naming.row);
  return {
    xAxis: axisOver(columns, ticksOver(columns, MAX_TICKS.columns, [columns[1]]), String),
    // They are spaced to fit, and the chart's own test of overlap would hide every other one.
    yAxis: { ...down, inverse: true, axisLabel: { ...down.axisLabel, hideOverlap: false } },
  };
}

export function mapOption(
  view: Area,
  frame: Frame,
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
    grid: { ...frame.margins, outerBoundsMode: 'none' },
    ...axesOf(view, frame),
    series: {
      type: 'custom',
      silent: true,
      clip: true,
      data: [[view.columns[0], view.rows[0]]],
      renderItem: (_, api) => draw(api),
    },
  };
}
