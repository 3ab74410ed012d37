<script setup lang="ts">
import type { ECElementEvent, EChartsOption, LineSeriesOption, ScatterSeriesOption } from 'echarts';
import { computed } from 'vue';
import type { BenchResult, Ceilings, StageTime } from '../../../../core/protocol/bench';
import {
  bandwidthCeiling,
  bytesText,
  roofText,
  timeText,
} from '../../../../core/protocol/bench-text';
import ChartView from '../../components/ChartView.vue';
import { brief, visible } from '../../format';
import { useTableStore } from '../../stores/table';
import { palette } from '../../theme/palette';

const ROOF_POINTS = 60;

const { result, ceilings, selected } = defineProps<{
  result: BenchResult;
  ceilings: Ceilings;
  selected?: StageTime;
}>();

const table = useTableStore();

interface Plane {
  names: [x: string, y: string];
  xText: (x: number) => string;
  /** Unset for a stage that has no place here. */
  pointOf: (time: StageTime) => [number, number] | undefined;
  roofs: { name: string; at: (x: number) => number }[];
  /** Where the roof turns flat, which must be in view. */
  ridge: number;
}

/** Without a FLOP count there is only the memory's roof, which the launch lowers for small work. */
const plane = computed((): Plane => {
  const { f32GflopPerSecond, matrixGflopPerSecond, launchUs } = ceilings;
  const bandwidth = bandwidthCeiling(ceilings);
  if (!selected?.flops) {
    return {
      names: ['Bytes moved', 'GB/s'],
      xText: (bytes) => bytesText(bytes).replace(/\.0+ /, ' '),
      pointOf: ({ bytes, gbPerSecond }) => (bytes > 0 ? [bytes, gbPerSecond] : undefined),
      roofs: [
        { name: 'launch +\nmemory', at: (bytes) => bytes / (1000 * launchUs + bytes / bandwidth) },
      ],
      ridge: 1000 * launchUs * bandwidth,
    };
  }
  const roof = (name: string, peak: number) => ({
    name,
    at: (intensity: number) => Math.min(peak, intensity * bandwidth),
  });
  const matrices = selected.matrices ? matrixGflopPerSecond : null;
  return {
    names: ['FLOP per byte', 'GFLOP/s'],
    xText: brief,
    pointOf: ({ flops, bytes, gflopPerSecond }) =>
      flops && bytes && gflopPerSecond ? [flops / bytes, gflopPerSecond] : undefined,
    roofs: [roof('f32', f32GflopPerSecond), ...(matrices ? [roof('matrices', matrices)] : [])],
    ridge: (matrices ?? f32GflopPerSecond) / bandwidth,
  };
});

const sides = computed(() =>
  [result.stages, result.against?.stages ?? []].map((stages) =>
    stages.flatMap((time) => {
      const point = plane.value.pointOf(time);
      return point && time.arm === table.selectedRow?.arm ? { time, point } : [];
    }),
  ),
);

function decadesAround(values: number[]): { min: number; max: number } {
  const decades = values.map(Math.log10);
  const [low, high] = [Math.min(...decades), Math.max(...decades)];
  return { min: 10 ** Math.floor(low - 0.1), max: 10 ** Math.ceil(high + 0.2) };
}

const option = computed<EChartsOption>(() => {
  const { accent, warn, muted, text } = palette.value;
  const { names, xText, roofs, ridge } = plane.value;
  const points = sides.value.flat().map(({ point }) => point);
  const x = decadesAround([ridge, ...points.map(([along]) => along)]);
  const y = decadesAround([...roofs.map(({ at }) => at(x.max)), ...points.map(([, rate]) => rate)]);
  const places = Array.from(
    { length: ROOF_POINTS + 1 },
    (_, index) => x.min * (x.max / x.min) ** (index / ROOF_POINTS),
  );
  const roofLines = roofs.map(({ name, at }): LineSeriesOption => ({
    type: 'line',
    silent: true,
    symbol: 'none',
    color: muted,
    lineStyle: { width: 1.5 },
    endLabel: { show: true, formatter: name, color: muted, fontSize: 11 },
    data: places.map((place) => [place, at(place)]),
  }));
  const stages = sides.value.map((placed, side): ScatterSeriesOption => ({
    type: 'scatter',
    symbol: side ? 'diamond' : 'circle',
    color: side ? warn : accent,
    data: placed.map(({ time, point }) => ({
      value: point,
      symbolSize: time.stage === selected?.stage ? 12 : 7,
      label: {
        show: time.stage === selected?.stage,
        position: side ? 'right' : 'left',
        color: text,
        fontSize: 11,
        formatter: () => (side ? 'B' : result.against ? 'A' : visible(time.stage)),
      },
    })),
  }));
  return {
    grid: { left: 4, right: 56, top: 22, bottom: 18 },
    tooltip: { formatter: (point) => describe(point as ECElementEvent) },
    xAxis: {
      type: 'log',
      ...x,
      name: names[0],
      nameLocation: 'middle',
      nameGap: 22,
      axisLabel: { formatter: xText },
    },
    yAxis: { type: 'log', ...y, name: names[1], nameGap: 8, axisLabel: { formatter: brief } },
    series: [...stages, ...roofLines],
  };
});

const timeAt = ({ seriesIndex = 0, dataIndex }: ECElementEvent): StageTime =>
  sides.value[seriesIndex][dataIndex].time;

function describe(event: ECElementEvent): string {
  const time = timeAt(event);
  return `${visible(time.stage)}${event.seriesIndex ? ' (B)' : ''}\n${timeText(time.medianUs)}, ${roofText(time, ceilings)}`;
}

function pick(event: ECElementEvent): void {
  const { stage } = timeAt(event);
  const index = table.shownIndices.find((shown) => table.rows[shown].stage === stage);
  if (index !== undefined) table.select(index);
}
</script>

<template>
  <ChartView
    :label="`Roofline: ${plane.names[1]} against ${plane.names[0]}`"
    :option="option"
    @pick="pick"
  />
</template>
