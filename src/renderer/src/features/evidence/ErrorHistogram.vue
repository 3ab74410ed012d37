<script setup lang="ts">
import type { EChartsOption } from 'echarts';
import { computed } from 'vue';
import type { ErrorHistogram } from '../../../../core/protocol/detail';
import ChartView from '../../components/ChartView.vue';
import { brief } from '../../format';
import { powerText } from '../../results/power-text';
import { palette } from '../../theme/palette';

const { histogram } = defineProps<{ histogram: ErrorHistogram }>();

const option = computed<EChartsOption>(() => {
  const { exact, nonFinite, bins } = histogram;
  const { accent, fail, nonFinite: nonFiniteColor } = palette.value;
  const bars = [
    { label: '0', counts: [exact, 0, 0] },
    ...bins.map(({ from, count, mismatches }) => ({
      label: powerText(from),
      counts: [count - mismatches, mismatches, 0],
    })),
    ...(nonFinite > 0 ? [{ label: 'NaN', counts: [0, 0, nonFinite] }] : []),
  ];
  const kinds = Object.entries({
    'within limit': accent,
    mismatch: fail,
    'no value': nonFiniteColor,
  });
  return {
    grid: { left: 0, right: 4, top: 8, bottom: 2 },
    tooltip: { trigger: 'axis' },
    xAxis: { type: 'category', data: bars.map(({ label }) => label) },
    yAxis: { type: 'value', minInterval: 1, splitNumber: 2, axisLabel: { formatter: brief } },
    series: kinds.map(([name, color], kind) => ({
      type: 'bar',
      name,
      color,
      stack: 'elements',
      barCategoryGap: '15%',
      barMaxWidth: 24,
      // A lone mismatch among a million must still have a bar.
      barMinHeight: 2,
      data: bars.map(({ counts }) => counts[kind] || null),
    })),
  };
});
</script>

<template>
  <figure class="stack">
    <figcaption class="caption">Values by error</figcaption>
    <ChartView class="grow" label="Histogram of errors" :option="option" />
  </figure>
</template>
