<script setup lang="ts">
import type { BarSeriesOption, EChartsOption } from 'echarts';
import { computed } from 'vue';
import type { Candidate, TuneResult } from '../../../../core/protocol/bench';
import { settingsText, spreadText, timeText } from '../../../../core/protocol/bench-text';
import ChartView from '../../components/ChartView.vue';
import { visible } from '../../format';
import { palette } from '../../theme/palette';

const ROW_PX = 24;

/** The candidates all have times, and are in rank order. */
const { candidates, result } = defineProps<{ candidates: Candidate[]; result: TuneResult }>();

const option = computed<EChartsOption>(() => {
  const { accent, controlLine, text, mono } = palette.value;
  const [winner, written] = [result.winner, result.current].map(
    (one) => one && settingsText(one.settings),
  );
  const bars = candidates.map(({ settings, times }) => {
    const { medianUs = 0, spread = 0 } = times ?? {};
    const name = settingsText(settings);
    const marks = [name === winner && 'winner', name === written && 'as written'].filter(Boolean);
    return {
      name: visible(name),
      value: medianUs,
      itemStyle: { color: name === winner ? accent : controlLine },
      label: { formatter: [`${timeText(medianUs)} ${spreadText(spread)}`, ...marks].join('  ·  ') },
    };
  });
  return {
    grid: { left: 0, right: 230, top: 0, bottom: 0 },
    xAxis: { type: 'value', show: false, max: 'dataMax' },
    yAxis: {
      type: 'category',
      inverse: true,
      data: bars.map(({ name }) => name),
      axisTick: { show: false },
      axisLabel: { interval: 0, color: text, fontFamily: mono, fontSize: 12 },
    },
    series: {
      type: 'bar',
      silent: true,
      barWidth: 12,
      label: { show: true, position: 'right', color: text, fontSize: 12 },
      data: bars,
    } satisfies BarSeriesOption,
  };
});
</script>

<template>
  <ChartView
    label="The time of each candidate, fastest first"
    :option="option"
    :style="{ height: `${candidates.length * ROW_PX}px` }"
  />
</template>
