<script setup lang="ts">
import { useElementSize } from '@vueuse/core';
import type { ECElementEvent, EChartsOption, LineSeriesOption, ScatterSeriesOption } from 'echarts';
import { computed, useTemplateRef } from 'vue';
import { isFailure } from '../../../core/protocol/result';
import { errorText } from '../../../core/report/unmeasured';
import ChartView from '../components/ChartView.vue';
import { nameInArm, rowName, visible } from '../format';
import { useTableStore } from '../stores/table';
import { palette } from '../theme/palette';
import { namesPerPlace, worstByPlace } from './chart-points';
import { errorScale, laneOf } from './error-scale';

/** Past this many points, the other steps' lines cost more to draw than they tell. */
const MAX_POINTS = 800;
const CROWDED_NAMES = 60;
/** Up to this many names all get a label, cut short where need be. */
const LABELLED_NAMES = 10;
const MARGINS_PX = 70;
const TOP_PX = 8;
/** With the names under the plot. */
const BOTTOM_PX = 25;
const GAP = [0, null];

const { marked } = defineProps<{
  label: string;
  /** A row to point out with a vertical line. */
  marked?: { row: number; label: string };
}>();

const table = useTableStore();

const perPlace = computed(() => namesPerPlace(table.shownPage.named.length));
const names = computed(() => {
  const { named } = table.shownPage;
  return Array.from({ length: Math.ceil(named.length / perPlace.value) }, (_, place) =>
    nameInArm(table.rows[named[place * perPlace.value]]),
  );
});
const placeOf = (index: number): number => Math.floor(table.rowIndex.ranks[index] / perPlace.value);

const lines = computed(() => {
  const isCrowded = table.steps.size * names.value.length > MAX_POINTS;
  const steps = isCrowded ? [table.step] : [...table.steps.keys()];
  return new Map(
    steps.map((step) => [
      step,
      worstByPlace(table.rowIndex, table.steps.get(step) ?? [], perPlace.value),
    ]),
  );
});

const { width, height } = useElementSize(useTemplateRef<HTMLElement>('chart'));
const labelPx = computed(() => (width.value - MARGINS_PX) / names.value.length);

const scale = computed(() => errorScale(table.shownPage, height.value - TOP_PX - BOTTOM_PX));

const option = computed<EChartsOption>(() => {
  const { accent, fail, muted, text, controlLine, hover, nonFinite } = palette.value;
  const { min, max, decades, bands, labels } = scale.value;
  const { rows, step: shownStep } = table;
  const pointOf = (index: number) => [placeOf(index), scale.value.heightOf(rows[index]), index];
  const isMeasured = (index: number) => laneOf(rows[index]) !== 'unmeasured';
  const isNonFinite = (index: number) => typeof rows[index].relL1 !== 'number' && isMeasured(index);
  const ticks = [...labels.keys()];
  const size = names.value.length > CROWDED_NAMES ? 4 : 7;

  // Many dots are drawn as one shape, since a shape for each would slow every step of the selection.
  const dots = (indices: number[], color: string): ScatterSeriesOption => ({
    type: 'scatter',
    large: true,
    largeThreshold: CROWDED_NAMES,
    itemStyle: { color, opacity: 1 },
    data: indices.map(pointOf),
  });
  const diamonds = (indices: number[], color: string): ScatterSeriesOption => ({
    ...dots(indices, color),
    z: 5,
    symbolSize: size + 1,
    symbol: 'diamond',
  });
  const line = (steps: number[][], color: string, width: number): LineSeriesOption => ({
    type: 'line',
    color,
    silent: true,
    symbol: 'none',
    lineStyle: { width },
    data: steps.flatMap((indices) => [...indices.filter(isMeasured).map(pointOf), GAP]),
  });
  const own = lines.value.get(shownStep) ?? [];
  const others = [...lines.value.values()].filter((indices) => indices !== own);
  const failures = [own, ...others].flat().filter((index) => isFailure(rows[index]));
  const selection: ScatterSeriesOption = {
    type: 'scatter',
    z: 6,
    silent: true,
    symbolSize: 13,
    itemStyle: { color: 'transparent', borderColor: text, borderWidth: 1.5, opacity: 1 },
    data:
      table.selectedRow?.count && placeOf(table.selectedIndex) >= 0
        ? [pointOf(table.selectedIndex)]
        : [],
  };
  const limit: LineSeriesOption = {
    type: 'line',
    step: 'middle',
    silent: true,
    symbol: own.length > 1 ? 'none' : 'rect',
    symbolSize: [40, 1],
    color: muted,
    lineStyle: { type: 'dashed', width: 1 },
    endLabel: {
      show: true,
      formatter: 'limit',
      color: muted,
      fontSize: 11,
      distance: 4,
      verticalAlign: 'bottom',
    },
    data: own.map((index) => {
      const { relL1 } = rows[index].limit;
      return [placeOf(index), relL1 ? Math.log10(relL1) : null];
    }),
    markLine: marked && {
      symbol: 'none',
      lineStyle: { type: 'dotted', color: muted },
      label: { formatter: marked.label, position: 'insideMiddleTop', color: muted, fontSize: 11 },
      data: [{ xAxis: placeOf(marked.row) }],
    },
  };
  const lanes: LineSeriesOption = {
    type: 'line',
    silent: true,
    markArea: {
      z: 0,
      itemStyle: { color: hover, opacity: 1 },
      data: bands.map(({ from, to }) => [{ yAxis: from }, { yAxis: to }]),
    },
  };

  return {
    grid: { left: 0, right: names.value.length > LABELLED_NAMES ? 30 : 18, top: TOP_PX, bottom: 2 },
    tooltip: { formatter: (point) => describe(rowAt(point as ECElementEvent)) },
    xAxis: {
      type: 'category',
      data: names.value,
      axisLine: { onZero: false },
      axisTick: { alignWithLabel: true },
      axisLabel:
        names.value.length > LABELLED_NAMES
          ? {}
          : {
              interval: 0,
              hideOverlap: false,
              overflow: 'truncate',
              ellipsis: '…',
              width: labelPx.value,
            },
    },
    yAxis: {
      type: 'value',
      min,
      max,
      splitLine: { show: false },
      // A line through the lanes would make them look like more of the scale.
      axisLine: { show: bands.length === 0, onZero: false },
      axisTick: {
        show: true,
        length: 3,
        customValues: ticks.filter((tick) => tick >= decades[0] && tick <= decades[1]),
      },
      axisLabel: {
        customValues: ticks,
        hideOverlap: false,
        formatter: (tick) => labels.get(tick) ?? '',
      },
    },
    series: [
      lanes,
      limit,
      { ...line(others, controlLine, 1), z: 2 },
      { ...dots(others.flat(), controlLine), z: 2, symbolSize: size - 2 },
      { ...line([own], accent, 1.5), z: 4 },
      { ...dots(own, accent), z: 4, symbolSize: size },
      diamonds(
        failures.filter((index) => !isNonFinite(index)),
        fail,
      ),
      diamonds(failures.filter(isNonFinite), nonFinite),
      selection,
    ],
  };
});

const rowAt = ({ value }: ECElementEvent): number => (value as number[])[2];

function describe(index: number): string {
  const row = table.rows[index];
  const step = table.steps.size > 1 ? `, ${visible(table.source.stepName)} ${row.step}` : '';
  return `${rowName(row)}${step}\n${row.verdict}: ${errorText(row)}${row.limit.text && `, limit ${row.limit.text}`}`;
}
</script>

<template>
  <ChartView ref="chart" :label="label" :option="option" @pick="table.select(rowAt($event))" />
</template>
