<script setup lang="ts">
import { computed } from 'vue';
import { engine } from '../../bridge';
import FindingList from '../../components/FindingList.vue';
import { useQuery } from '../../components/use-query';
import { useTableStore } from '../../stores/table';
import ErrorHistogram from './ErrorHistogram.vue';
import ErrorMap from './ErrorMap.vue';
import ErrorTrend from './ErrorTrend.vue';
import WorstElements from './WorstElements.vue';

const table = useTableStore();

const address = computed(() => ({ runId: table.runId ?? '', row: table.selectedIndex }));
/** The address travels with its detail, so that a map is never asked for in another row's size. */
const evidence = useQuery(async () => {
  const asked = address.value;
  const detail = await engine.rowDetail(asked);
  return detail && { address: asked, detail };
});
</script>

<template>
  <div class="evidence" :aria-busy="evidence.pending">
    <ErrorMap v-if="evidence.value" class="map" v-bind="evidence.value" />
    <div v-else class="map empty">
      <FindingList :findings="evidence.findings" />
      <p v-if="evidence.value === null">This row compares no tensors, so it has no map.</p>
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
  grid-template: minmax(118px, 3fr) minmax(116px, 3fr) auto / minmax(0, 1fr) minmax(0, 2fr);
  gap: 8px 14px;
  padding: 8px 10px;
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
