<script setup lang="ts">
import { useElementSize } from '@vueuse/core';
import type { ECElementEvent, EChartsOption, LineSeriesOption } from 'echarts';
import { computed, useTemplateRef } from 'vue';
import { hasFigures } from '../../../core/protocol/challenge-text';
import { figureText } from '../../../core/protocol/number-text';
import { isFailure } from '../../../core/protocol/result';
import ChartView from '../components/ChartView.vue';
import { brief, nameInArm, rowName, visible } from '../format';
import { useTableStore } from '../stores/table';
import { palette } from '../theme/palette';

/** Past this many rows, the other steps' lines cost more to draw than they tell. */
const MAX_POINTS = 4000;
const CROWDED_NAMES = 60;
/** Up to this many names all get a label, cut short where need be. */
const LABELLED_NAMES = 10;
const Y_TICKS = 4;
const MARGINS_PX = 70;

const { marked } = defineProps<{
  label: string;
  /** A row to point out with a vertical line. */
  marked?: { row: number; label: string };
}>();

const table = useTableStore();

const rows = computed(() =>
  (table.pages.get(table.page) ?? []).map((index) => table.rows[index]).filter(hasFigures),
);
const names = computed(() => [...new Set(rows.value.map(nameInArm))]);

const { width } = useElementSize(useTemplateRef<HTMLElement>('chart'));
const labelPx = computed(() => (width.value - MARGINS_PX) / names.value.length);

/** Whole decades around every error and limit. Zero sits on the floor and NaN on the ceiling. */
const range = computed(() => {
  const values = rows.value
    .flatMap(({ relL1, limit }) => [Number(relL1), limit.relL1 ?? 0])
    .filter((value) => value > 0 && Number.isFinite(value));
  const decades = values.length > 0 ? values.map(Math.log10) : [0];
  const [low, high] = [Math.min, Math.max].map((pick) => decades.reduce((a, b) => pick(a, b)));
  const [floor, ceiling] = [Math.floor(low - 0.3), Math.ceil(high + 0.3)];
  const stride = Math.ceil((ceiling - floor) / Y_TICKS);
  const ticks = Array.from({ length: ceiling - floor + 1 }, (_, index) => floor + index)
    .filter((decade) => decade % stride === 0)
    .map((decade) => Number(`1e${decade}`));
  return { min: Number(`1e${floor}`), max: Number(`1e${ceiling}`), ticks };
});

const option = computed<EChartsOption>(() => {
  const { accent, fail, muted, text, controlLine } = palette.value;
  const { min, max, ticks } = range.value;
  const places = new Map(names.value.map((name, place) => [name, place]));
  const placeOf = (index: number) => places.get(nameInArm(table.rows[index])) ?? 0;
  const size = names.value.length > CROWDED_NAMES ? 4 : 7;

  const lineOf = (step: number, indices: number[]): LineSeriesOption => ({
    type: 'line',
    z: step === table.step ? 4 : 2,
    showAllSymbol: true,
    lineStyle:
      step === table.step ? { color: accent, width: 1.5 } : { color: controlLine, width: 1 },
    data: indices
      .filter((index) => table.rows[index].count > 0 && hasFigures(table.rows[index]))
      .map((index) => {
        const row = table.rows[index];
        const error = Number.isFinite(row.relL1) ? Math.max(Number(row.relL1), min) : max;
        const color = isFailure(row) ? fail : step === table.step ? accent : controlLine;
        const isSelected = index === table.selectedIndex;
        return {
          value: [placeOf(index), error, index],
          symbol: isFailure(row) ? 'diamond' : 'circle',
          symbolSize: isSelected ? 11 : step === table.step ? size : size - 2,
          itemStyle: { color, borderColor: text, borderWidth: isSelected ? 1.5 : 0 },
        };
      }),
  });
  const own = table.shownIndices.filter((index) => hasFigures(table.rows[index]));
  const drawn = rows.value.length > MAX_POINTS ? new Map([[table.step, own]]) : table.steps;
  const limit: LineSeriesOption = {
    type: 'line',
    step: 'middle',
    silent: true,
    symbol: own.length > 1 ? 'none' : 'rect',
    symbolSize: [40, 1],
    color: muted,
    lineStyle: { type: 'dashed', width: 1 },
    endLabel: { show: true, formatter: 'limit', color: muted, fontSize: 11, distance: 4 },
    data: own.map((index) => [placeOf(index), table.rows[index].limit.relL1 || null]),
    markLine: marked && {
      symbol: 'none',
      lineStyle: { type: 'dotted', color: muted },
      label: { formatter: marked.label, position: 'insideStartTop', color: muted, fontSize: 11 },
      data: [{ xAxis: placeOf(marked.row) }],
    },
  };

  return {
    grid: { left: 0, right: 18, top: 8, bottom: 2 },
    tooltip: { formatter: (point) => describe(rowAt(point as ECElementEvent)) },
    xAxis: {
      type: 'category',
      data: names.value,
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
      type: 'log',
      min,
      max,
      splitLine: { show: false },
      axisLine: { show: true },
      axisTick: { show: true, length: 3, customValues: ticks },
      axisLabel: { customValues: ticks, formatter: brief },
    },
    series: [limit, ...[...drawn].map(([step, indices]) => lineOf(step, indices))],
  };
});

const rowAt = ({ value }: ECElementEvent): number => (value as number[])[2];

function describe(index: number): string {
  const row = table.rows[index];
  const step = table.steps.size > 1 ? `, ${visible(table.source.stepName)} ${row.step}` : '';
  return `${rowName(row)}${step}\n${row.verdict}: ${figureText(row.relL1)}, limit ${row.limit.text}`;
}
</script>

<template>
  <ChartView ref="chart" :label="label" :option="option" @pick="table.select(rowAt($event))" />
</template>
