<script setup lang="ts">
import { useElementSize } from '@vueuse/core';
import type { ECElementEvent, EChartsOption, LineSeriesOption, ScatterSeriesOption } from 'echarts';
import { computed, useTemplateRef } from 'vue';
import { hasFigures } from '../../../core/protocol/challenge-text';
import { figureText } from '../../../core/protocol/number-text';
import { isFailure, type Row } from '../../../core/protocol/result';
import ChartView from '../components/ChartView.vue';
import { nameInArm, rowName, visible } from '../format';
import { useTableStore } from '../stores/table';
import { palette } from '../theme/palette';
import { powerText } from './power-text';

/** Past this many points, the other steps' lines cost more to draw than they tell. */
const MAX_POINTS = 800;
const MAX_PLACES = 400;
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

const isCharted = (index: number) => hasFigures(table.rows[index]);
const charted = computed(() => (table.pages.get(table.page) ?? []).filter(isCharted));

/** Each row's place on the x axis. Where names outnumber places, neighbours share one. */
const axis = computed(() => {
  const ofRows = charted.value.map((index) => nameInArm(table.rows[index]));
  const all = [...new Set(ofRows)];
  const perPlace = Math.ceil(all.length / MAX_PLACES);
  const placeByName = new Map(all.map((name, index) => [name, Math.floor(index / perPlace)]));
  return {
    names: all.filter((_, index) => index % perPlace === 0),
    places: new Map(charted.value.map((index, at) => [index, placeByName.get(ofRows[at])])),
  };
});
const names = computed(() => axis.value.names);
const placeOf = (index: number): number => axis.value.places.get(index) ?? 0;

const errorOf = ({ relL1 }: Row): number => (Number.isFinite(relL1) ? Number(relL1) : Infinity);

/** A shared place shows its worst row, a failure before any pass, so that none is hidden. */
function worstByPlace(indices: number[]): number[] {
  const { rows } = table;
  const worst = new Map<number, number>();
  for (const index of indices.filter(isCharted)) {
    if (rows[index].count === 0) continue;
    const place = placeOf(index);
    const [row, held] = [rows[index], rows[worst.get(place) ?? index]];
    const lead = Number(isFailure(row)) - Number(isFailure(held)) || errorOf(row) - errorOf(held);
    if (!(lead < 0)) worst.set(place, index);
  }
  return [...worst.values()];
}

const lines = computed(() => {
  const isCrowded = table.steps.size * names.value.length > MAX_POINTS;
  const steps = isCrowded ? [table.step] : [...table.steps.keys()];
  return new Map(steps.map((step) => [step, worstByPlace(table.steps.get(step) ?? [])]));
});

const { width } = useElementSize(useTemplateRef<HTMLElement>('chart'));
const labelPx = computed(() => (width.value - MARGINS_PX) / names.value.length);

/** Whole decades around every error and limit. Zero sits on the floor and NaN on the ceiling. */
const range = computed(() => {
  const values = charted.value
    .map((index) => table.rows[index])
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
  const { rows, step: shownStep } = table;
  const pointOf = (index: number) => [
    placeOf(index),
    Math.min(Math.max(errorOf(rows[index]), min), max),
    index,
  ];
  const size = names.value.length > CROWDED_NAMES ? 4 : 7;

  const lineOf = (step: number, indices: number[]): LineSeriesOption => ({
    type: 'line',
    z: step === shownStep ? 4 : 2,
    color: step === shownStep ? accent : controlLine,
    symbol: 'circle',
    symbolSize: step === shownStep ? size : size - 2,
    showAllSymbol: true,
    lineStyle: { width: step === shownStep ? 1.5 : 1 },
    data: indices.map(pointOf),
  });
  const failures: ScatterSeriesOption = {
    type: 'scatter',
    z: 5,
    symbol: 'diamond',
    symbolSize: size + 1,
    itemStyle: { color: fail, opacity: 1 },
    data: [...lines.value.values()]
      .flat()
      .filter((index) => isFailure(rows[index]))
      .map(pointOf),
  };
  const selection: ScatterSeriesOption = {
    type: 'scatter',
    z: 6,
    silent: true,
    symbolSize: 13,
    itemStyle: { color: 'transparent', borderColor: text, borderWidth: 1.5, opacity: 1 },
    data:
      table.selectedRow?.count && isCharted(table.selectedIndex)
        ? [pointOf(table.selectedIndex)]
        : [],
  };
  const own = lines.value.get(shownStep) ?? [];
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
    data: own.map((index) => [placeOf(index), table.rows[index].limit.relL1 || null]),
    markLine: marked && {
      symbol: 'none',
      lineStyle: { type: 'dotted', color: muted },
      label: { formatter: marked.label, position: 'insideStartTop', color: muted, fontSize: 11 },
      data: [{ xAxis: placeOf(marked.row) }],
    },
  };

  return {
    grid: { left: 0, right: names.value.length > LABELLED_NAMES ? 30 : 18, top: 8, bottom: 2 },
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
      axisLabel: { customValues: ticks, formatter: powerText },
    },
    series: [
      limit,
      ...[...lines.value].map(([step, indices]) => lineOf(step, indices)),
      failures,
      selection,
    ],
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
