<script setup lang="ts">
import { computed, ref } from 'vue';
import { countOf, countText } from '../../../../core/protocol/number-text';
import { engine } from '../../bridge';
import { useQuery } from '../../components/use-query';
import { brief, visible } from '../../format';
import { useTableStore } from '../../stores/table';
import ErrorMap from '../evidence/ErrorMap.vue';
import WorstElements from '../evidence/WorstElements.vue';
import { useBesideStore } from './store';

const SUBJECTS = { between: 'A against B', reference: 'B against the reference' };

const beside = useBesideStore();
const table = useTableStore();
const subject = ref<keyof typeof SUBJECTS>('between');

const selected = computed(() => {
  const report = beside.current ?? beside.shown;
  const { b = null, between = null } = report?.rows.at(table.selectedIndex) ?? {};
  if (!report || b === null) return { says: report ? 'B has no such row.' : 'Comparing…' };
  if (subject.value === 'reference') {
    const comparison = report.b.result.rows[b];
    const address = { runId: report.b.runId, row: b };
    return { address, comparison, says: comparison.reason ?? 'B is within the limits.' };
  }
  if (between?.kind === 'differs') {
    const { mismatches, count, maxUlp } = between.comparison;
    const distance = typeof maxUlp === 'number' ? `, by up to ${brief(maxUlp)} ULP` : '';
    return {
      ...between,
      says: `${countText(mismatches)} of ${countOf(count, 'value')} differ${distance}.`,
    };
  }
  if (between?.kind === 'identical') return { says: 'A and B give the same bits.' };
  return {
    says: between ? 'Both sides ran the same text on the same inputs.' : 'This row has no tensor.',
  };
});

const evidence = useQuery(async () => {
  const { address, comparison } = selected.value;
  const detail = address && (await engine.rowDetail(address));
  // No limit is set between the sides, so none is to be suggested.
  const limits = subject.value === 'between' && { smallestLimits: [] };
  return address && detail && { address, detail: { ...detail, ...limits }, comparison };
});
</script>

<template>
  <div class="side stack" :class="{ stale: !beside.current }" :aria-busy="evidence.pending">
    <div class="inline">
      <select v-model="subject" aria-label="What to show">
        <option v-for="(title, key) in SUBJECTS" :key="key" :value="key">{{ title }}</option>
      </select>
      <span class="grow">{{ visible(selected.says) }}</span>
    </div>
    <template v-if="evidence.value">
      <WorstElements
        :address="evidence.value.address"
        :detail="evidence.value.detail"
        :sides="subject === 'between' ? ['A', 'B'] : ['B', 'Ref']"
      />
      <ErrorMap
        class="map"
        v-bind="evidence.value"
        :difference="subject === 'between' ? '|A − B|' : '|B − ref|'"
      />
    </template>
  </div>
</template>

<style scoped>
.side {
  flex: 1 0 auto;
  gap: 8px;
  padding: 8px 10px;
}
.side > * {
  flex: none;
}
.side > .map {
  flex: 1 0 132px;
}
.stale {
  color: var(--muted);
}
</style>
