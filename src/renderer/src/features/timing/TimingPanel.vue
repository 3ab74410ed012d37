<script setup lang="ts">
import { computed } from 'vue';
import {
  bandwidthText,
  ceilingsText,
  conditionLabels,
  flopRateText,
  ratioText,
  roofText,
  spreadText,
  timeText,
} from '../../../../core/protocol/bench-text';
import FindingList from '../../components/FindingList.vue';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import RooflineChart from './RooflineChart.vue';
import { useTimingStore } from './store';
import TimingSettings from './TimingSettings.vue';

const run = useRunStore();
const table = useTableStore();
const timing = useTimingStore();

const selected = computed(() => table.selectedRow && timing.timeOf(table.selectedRow));

const statement = computed(() => {
  const [result, time] = [timing.current, selected.value];
  if (timing.isBusy) return 'Timing…';
  if (!result) return run.stale ? 'Checking…' : 'The case does not pass, so it gets no time.';
  if (!result.ceilings) return `${result.side ? `Side ${result.side} was` : 'It was'} not timed.`;
  if (!time) return 'This row has no kernel.';
  const rates = [
    bandwidthText(time.gbPerSecond),
    time.gflopPerSecond && flopRateText(time.gflopPerSecond),
  ];
  return `${timeText(time.medianUs)} ${spreadText(time.spread)}, ${rates.filter(Boolean).join(', ')}: ${roofText(time, result.ceilings)}.`;
});

/** The run has shown its own already. */
const findings = computed(() => {
  const known = new Set(run.current?.result.findings.map(({ message }) => message));
  return timing.current?.findings.filter(({ message }) => !known.has(message)) ?? [];
});

const wholeStep = computed(() => {
  const { totals = [], against } = timing.current ?? {};
  const isOwn = ({ arm }: { arm?: string }): boolean => arm === table.selectedRow?.arm;
  const total = totals.find(isOwn);
  const ratio = against?.ratios.find((found) => found.stage === null && isOwn(found));
  if (!total) return undefined;
  return `All stages, back to back: ${timeText(total.medianUs)} ${spreadText(total.spread)}.${ratio ? ` With B: ${ratioText(ratio)}.` : ''}`;
});
</script>

<template>
  <div class="timing stack" :aria-busy="timing.isBusy">
    <div class="inline">
      <span class="grow" role="status" aria-label="Time">{{ statement }}</span>
      <TimingSettings />
    </div>
    <template v-if="timing.current?.ceilings">
      <p v-if="wholeStep">{{ wholeStep }}</p>
      <RooflineChart
        class="roofline"
        :result="timing.current"
        :ceilings="timing.current.ceilings"
        :selected="selected"
      />
      <p class="note muted">
        {{ conditionLabels(timing.current).join('; ') }}.
        {{ ceilingsText(timing.current.ceilings) }}
      </p>
    </template>
    <FindingList :findings="findings" />
  </div>
</template>

<style scoped>
.timing {
  flex: 1 0 auto;
  gap: 6px;
  padding: 8px 10px;
}
.timing > * {
  flex: none;
}
.note::first-letter {
  text-transform: uppercase;
}
.timing > .roofline {
  flex: 1 0 150px;
}
</style>
