<script setup lang="ts">
import { computedAsync, useElementSize } from '@vueuse/core';
import type { ECElementEvent, EChartsOption } from 'echarts';
import { onUnmounted, useTemplateRef, watch } from 'vue';
import { ownTask } from '../own-task';
import { palette, type Palette } from '../theme/palette';
import type { Chart } from './echarts';

const props = defineProps<{
  option: EChartsOption;
  /** What the chart shows, for those who cannot see it. */
  label: string;
}>();
const emit = defineEmits<{ pick: [event: ECElementEvent] }>();

const element = useTemplateRef<HTMLElement>('element');
const { width, height } = useElementSize(element);
const library = computedAsync(() => import('./echarts'));

let drawn: { chart: Chart; colors: Palette; option?: EChartsOption } | undefined;

function draw(): void {
  if (!library.value || !element.value || !(width.value > 0 && height.value > 0)) return;
  if (drawn?.colors !== palette.value) {
    drawn?.chart.dispose();
    const chart = library.value.createChart(element.value, palette.value);
    chart.on('click', (event) => emit('pick', event));
    drawn = { chart, colors: palette.value };
  }
  const { chart, option } = drawn;
  const { clientWidth, clientHeight } = element.value;
  if (chart.getWidth() !== clientWidth || chart.getHeight() !== clientHeight) chart.resize();
  if (option !== props.option) chart.setOption(props.option, { notMerge: true });
  drawn.option = props.option;
}

// Each chart is drawn in a task of its own, once for all the changes that came before it.
watch([library, palette, width, height, () => props.option], async () => {
  await ownTask();
  draw();
});
onUnmounted(() => drawn?.chart.dispose());
</script>

<template>
  <div class="chart" role="img" :aria-label="label"><div ref="element" /></div>
</template>

<style scoped>
.chart {
  position: relative;
  min-width: 0;
  min-height: 60px;
}
/* Out of the flow, so that the canvas follows the layout and never holds it open. */
.chart > div {
  position: absolute !important;
  inset: 0;
}
</style>
