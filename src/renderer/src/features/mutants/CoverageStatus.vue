<script setup lang="ts">
import { computed } from 'vue';
import { coverageCounts } from '../../../../core/protocol/mutation-summary';
import CommandButton from '../../components/CommandButton.vue';
import { useMutantStore } from './store';

const store = useMutantStore();

const text = computed(() => {
  const report = store.liveCoverage;
  if (!report) return 'waiting';
  return report.findings.length > 0 ? 'incomplete' : coverageCounts(report).slice(0, -1);
});
</script>

<template>
  <CommandButton v-if="store.showsCoverage" class="quiet" command="mutants.coverage">
    Coverage: {{ text }}
  </CommandButton>
</template>
