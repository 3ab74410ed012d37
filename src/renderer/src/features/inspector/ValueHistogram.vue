<script setup lang="ts">
import type { ECElementEvent, EChartsOption } from 'echarts';
import { computed } from 'vue';
import type { Bin } from '../../../../core/protocol/capture';
import { countOf } from '../../../../core/protocol/number-text';
import ChartView from '../../components/ChartView.vue';
import { brief } from '../../format';

const { bins } = defineProps<{ bins: Bin[]; label: string }>();

const option = computed<EChartsOption>(() => ({
  grid: { left: 0, right: 8, top: 8, bottom: 0 },
  tooltip: {
    trigger: 'axis',
    formatter(points) {
      const { from, to, count } = bins[(points as ECElementEvent[])[0].dataIndex];
      return `${brief(from)} to ${brief(to)}\n${countOf(count, 'value')}`;
    },
  },
  xAxis: { type: 'category', data: bins.map(({ from }) => brief(from)) },
  yAxis: { type: 'value', minInterval: 1, splitNumber: 2, axisLabel: { formatter: brief } },
  series: {
    type: 'bar',
    barCategoryGap: '10%',
    barMaxWidth: 24,
    // A lone outlier among a million must still have a bar.
    barMinHeight: 2,
    data: bins.map(({ count }) => count || null),
  },
}));
</script>

<template>
  <ChartView :label="label" :option="option" />
</template>
