<script setup lang="ts">
import { computed } from 'vue';
import { countOf } from '../../../../core/protocol/number-text';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import { useSanitizerStore } from './store';

const run = useRunStore();
const tabs = useTabStore();
const sanitizer = useSanitizerStore();

const status = computed(() => {
  const { enabled, pending, report } = sanitizer;
  if (!enabled) return { text: 'off' };
  if (!report) return { text: pending ? 'checking…' : 'waiting' };
  if (report.verdict === 'error') return { text: 'did not finish', tone: 'tone-warn' };
  if (report.findings.length === 0) return { text: 'clean' };
  const accusations = report.findings.filter(({ kind }) => kind !== 'note').length;
  if (accusations === 0) return { text: countOf(report.findings.length, 'note') };
  return {
    text: countOf(accusations, 'finding'),
    tone: report.verdict === 'fail' ? 'tone-fail' : 'tone-warn',
  };
});
</script>

<template>
  <button
    v-if="run.casePath && !tabs.isApart"
    class="quiet"
    title="Checks bounds, races, unwritten memory and NaN after each run. Click to turn it on or off."
    @click="sanitizer.enabled = !sanitizer.enabled"
  >
    <span :class="status.tone">Sanitizer: {{ status.text }}</span>
    <span v-if="sanitizer.findingsOfB.length > 0" class="tone-warn">
      B: {{ countOf(sanitizer.findingsOfB.length, 'finding') }}
    </span>
  </button>
</template>
