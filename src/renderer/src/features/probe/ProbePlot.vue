<script setup lang="ts">
import type { ECElementEvent, EChartsOption } from 'echarts';
import { computed } from 'vue';
import { toIds, toLinear } from '../../../../core/protocol/invocation-text';
import { countOf } from '../../../../core/protocol/number-text';
import { plotPlaceText } from '../../../../core/protocol/trace-view';
import ChartView from '../../components/ChartView.vue';
import FindingList from '../../components/FindingList.vue';
import { brief, visible } from '../../format';
import { palette } from '../../theme/palette';
import { reveal } from './places';
import { useProbeStore } from './store';

const probe = useProbeStore();

const plot = computed(() => probe.plot.value);
const result = computed(() => probe.sides.at(probe.plotted?.side ?? 0)?.result);
const nonFinite = computed(() => {
  const lanes = plot.value?.series.flatMap(({ values }) =>
    values.flatMap((value, local) => (typeof value === 'string' ? local : [])),
  );
  return [...new Set(lanes)];
});

const option = computed<EChartsOption>(() => {
  const { series = [], label = '' } = plot.value ?? {};
  const { trace, workgroupSize } = result.value ?? {};
  const own = trace && workgroupSize ? [toLinear(trace.invocation.local, workgroupSize)] : [];
  const marks = [
    ...own.map((xAxis) => ({ xAxis, lineStyle: { color: palette.value.muted } })),
    ...nonFinite.value.map((xAxis) => ({
      xAxis,
      lineStyle: { color: palette.value.nonFinite, type: 'solid' as const },
    })),
  ];
  return {
    grid: { left: 4, right: 12, top: series.length > 1 ? 24 : 8, bottom: 2 },
    legend: { show: series.length > 1, top: 0 },
    tooltip: { trigger: 'axis' },
    xAxis: { type: 'category', data: series.at(0)?.values.map((_, local) => local) },
    yAxis: { type: 'value', scale: true, splitNumber: 3, axisLabel: { formatter: brief } },
    series: series.map(({ name, values }, index) => ({
      type: 'scatter',
      name: visible(label + name),
      symbolSize: 6,
      data: values.map((value) => (typeof value === 'number' ? value : '-')),
      markLine: {
        silent: true,
        symbol: 'none',
        label: { show: false },
        data: index === 0 ? marks : [],
      },
    })),
  };
});

function pick({ dataIndex }: ECElementEvent): void {
  const { workgroup } = plot.value ?? {};
  const size = result.value?.workgroupSize;
  if (!workgroup || !size) return;
  probe.picked = toIds(dataIndex, size).map((id, axis) => workgroup[axis] * size[axis] + id);
}
</script>

<template>
  <figure class="stack plot" :aria-busy="probe.plot.pending">
    <FindingList :findings="probe.plot.findings" />
    <p v-if="probe.plotted?.isLost" class="muted">
      The plotted statement is gone. Put the cursor on another, and enter the expression again.
    </p>
    <template v-else-if="plot">
      <figcaption class="inline">
        <code class="ellipsis">{{ visible(plot.label) }}</code>
        <button class="link place" @click="reveal({ ...plot, column: 1 })">
          {{ visible(plotPlaceText(plot)) }}
        </button>
        <span class="muted note ellipsis">
          by local index in workgroup [{{ plot.workgroup.join(', ') }}]
          <template v-if="nonFinite.length > 0"
            >· {{ countOf(nonFinite.length, 'solid line') }}: NaN or infinite</template
          >
        </span>
      </figcaption>
      <ChartView
        class="grow"
        :option
        :label="`${visible(plot.label)} across the workgroup`"
        @pick="pick"
      />
    </template>
  </figure>
</template>

<style scoped>
.plot {
  flex: 0 0 clamp(120px, 40%, 260px);
  padding: 6px 10px;
  border-top: 1px solid var(--line);
}
.place {
  flex: none;
}
</style>
