<script setup lang="ts">
import { computed } from 'vue';
import { whyUnmeasured } from '../../../../core/report/unmeasured';
import FindingList from '../../components/FindingList.vue';
import { useTableStore } from '../../stores/table';
import ErrorHistogram from './ErrorHistogram.vue';
import ErrorMap from './ErrorMap.vue';
import ErrorTrend from './ErrorTrend.vue';
import { useEvidence } from './use-evidence';
import WorstElements from './WorstElements.vue';

const table = useTableStore();
const evidence = useEvidence();

const whyNoMap = computed(() => {
  const row = table.selectedRow;
  if (!row || !whyUnmeasured(row)) return 'This row compares no tensors';
  return row.missingFrom ? 'One side lacks this tensor' : 'The shapes differ';
});
</script>

<template>
  <div
    class="evidence"
    :class="{ trendless: !table.showsCase, mapless: table.source.drawsMap && evidence.value }"
    :aria-busy="evidence.pending"
  >
    <ErrorMap v-if="evidence.value && !table.source.drawsMap" class="map" v-bind="evidence.value" />
    <div v-else-if="!evidence.value" class="map empty">
      <FindingList :findings="evidence.findings" />
      <p v-if="evidence.value === null">{{ whyNoMap }}, so there is no map.</p>
    </div>
    <ErrorHistogram v-if="evidence.value" :histogram="evidence.value.detail.histogram" />
    <ErrorTrend v-if="table.showsCase && !table.selectedRow?.challenge" />
    <WorstElements v-if="evidence.value" class="worst" v-bind="evidence.value" />
  </div>
</template>

<style scoped>
.evidence {
  display: grid;
  flex: 1 0 auto;
  grid-template: minmax(144px, 3fr) minmax(116px, 3fr) auto / minmax(0, 1fr) minmax(0, 2fr);
  gap: 8px 14px;
  padding: 8px 10px;
}
.trendless {
  grid-template-rows: minmax(144px, 3fr) minmax(96px, 2fr) auto;
}
.mapless {
  grid-template: minmax(116px, 1fr) auto / minmax(0, 1fr);
}
.map,
.worst {
  grid-column: 1 / -1;
}
.map + :last-child,
.map + :has(+ .worst) {
  grid-column: 1 / -1;
}
</style>
