import { BarChart, CustomChart, HeatmapChart, LineChart, ScatterChart } from 'echarts/charts';
import {
  DataZoomInsideComponent,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  VisualMapComponent,
} from 'echarts/components';
import { init, use } from 'echarts/core';
import { CanvasRenderer } from 'echarts/renderers';
import { ownTask } from '../own-task';
import type { Palette } from '../theme/palette';

use([
  BarChart,
  CustomChart,
  HeatmapChart,
  LineChart,
  ScatterChart,
  DataZoomInsideComponent,
  GridComponent,
  LegendComponent,
  MarkAreaComponent,
  MarkLineComponent,
  TooltipComponent,
  VisualMapComponent,
  CanvasRenderer,
]);

export type Chart = ReturnType<typeof init>;

export function createChart(element: HTMLElement, colors: Palette): Chart {
  const label = { color: colors.muted, fontSize: 11 };
  const axis = {
    axisLine: { lineStyle: { color: colors.controlLine } },
    axisTick: { lineStyle: { color: colors.controlLine } },
    // The line height leaves room for descenders at the canvas's edge.
    axisLabel: { ...label, hideOverlap: true, lineHeight: 15 },
    nameTextStyle: label,
    splitLine: { lineStyle: { color: colors.hover } },
  };
  return init(element, {
    animation: false,
    color: [colors.accent, colors.warn, colors.keyword, colors.builtin, colors.muted],
    textStyle: { fontFamily: colors.font, color: colors.text },
    categoryAxis: axis,
    valueAxis: axis,
    logAxis: axis,
    legend: { textStyle: label },
    visualMap: { textStyle: label },
    tooltip: {
      // Drawn on the canvas, so that a name from a file can never become HTML.
      renderMode: 'richText',
      confine: true,
      backgroundColor: colors.panel,
      borderColor: colors.controlLine,
      textStyle: { color: colors.text, fontSize: 12 },
    },
  });
}

// Compiling ECharts makes its first chart several times slower than any other. So that is a chart
// which nobody sees, and it is drawn a part at a time.
const rehearsal = init(document.createElement('canvas'), null, { width: 100, height: 100 });
for (const part of [
  { animation: false, grid: {}, tooltip: { renderMode: 'richText' } },
  { xAxis: { data: ['a'] }, yAxis: {} },
  { series: ['line', 'bar'].map((type) => ({ type, data: [1] })) },
]) {
  await ownTask();
  rehearsal.setOption(part);
}
rehearsal.dispose();
