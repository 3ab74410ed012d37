<script setup lang="ts">
import { computedAsync, refDebounced, useElementSize } from '@vueuse/core';
import type { ECElementEvent, EChartsOption } from 'echarts';
import { computed, onWatcherCleanup, shallowRef, useTemplateRef, watch } from 'vue';
import { palette } from '../theme/palette';
import type { Chart } from './echarts';

const props = defineProps<{
  option: EChartsOption;
  /** What the chart shows, for those who cannot see it. */
  label: string;
}>();
const emit = defineEmits<{ pick: [event: ECElementEvent] }>();

const element = useTemplateRef<HTMLElement>('element');
const { width, height } = useElementSize(element);
/** A moment late, so that charts which appear together are each made in a task of their own. */
const hasRoom = refDebounced(
  computed(() => width.value > 0 && height.value > 0),
  1,
);
const library = computedAsync(() => import('./echarts'));
const chart = shallowRef<Chart>();

watch([library, palette, hasRoom], () => {
  chart.value = undefined;
  if (!library.value || !element.value || !hasRoom.value) return;
  const created = library.value.createChart(element.value, palette.value);
  created.on('click', (event) => emit('pick', event));
  chart.value = created;
  onWatcherCleanup(() => created.dispose());
});
watch([width, height], () => chart.value?.resize());
watch([chart, () => props.option], () => chart.value?.setOption(props.option, { notMerge: true }), {
  flush: 'post',
});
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
