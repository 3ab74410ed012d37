<script setup lang="ts">
import { computed, ref, watch } from 'vue';
import type { SweepPoint } from '../../../../core/protocol/sweep';
import { conditionsText, pointCounts, pointText } from '../../../../core/protocol/sweep-summary';
import FindingList from '../../components/FindingList.vue';
import JobStatus from '../../components/JobStatus.vue';
import { visible } from '../../format';
import { useSweepStore } from './store';
import SweepForm from './SweepForm.vue';
import SweepMap from './SweepMap.vue';

const store = useSweepStore();

/** One map for each seed, kind of input and adapter. */
const maps = computed(() => {
  const groups = new Map<string, SweepPoint[]>();
  for (const point of store.report?.points ?? []) {
    const key = conditionsText(point);
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(point);
  }
  return groups;
});
const chosen = ref('');
const front = computed({
  get: () => (maps.value.has(chosen.value) ? chosen.value : [...maps.value.keys()][0]),
  set: (key) => (chosen.value = key),
});
const points = computed(() => maps.value.get(front.value));

function mapLabel(key: string, group: SweepPoint[]): string {
  const failed = group.filter(({ verdict }) => verdict === 'fail').length;
  return `${key || 'as written'}: ${failed > 0 ? `${failed} failed` : 'none failed'}`;
}

watch(
  () => store.point,
  (point) => point && (chosen.value = conditionsText(point)),
  { immediate: true },
);
</script>

<template>
  <div class="sweep stack">
    <SweepForm class="padded ruled" />
    <div v-if="store.running || store.report" class="padded stack outcome">
      <JobStatus
        label="Sweep"
        :running="store.running"
        :stale="store.stale"
        :verdict="store.report?.verdict"
        @stop="store.stop"
      >
        {{ store.report?.points.length ? pointCounts(store.report) : '' }}
      </JobStatus>
      <p v-if="store.report?.failure">
        The smallest failure is
        <button class="link" @click="store.open(store.report.failure.point)">
          {{ visible(pointText(store.report.failure.point)) }}
        </button>
      </p>
      <FindingList :findings="store.report?.findings ?? []" />
      <select v-if="maps.size > 1" v-model="front" aria-label="Map">
        <option v-for="[key, group] in maps" :key="key" :value="key">
          {{ visible(mapLabel(key, group)) }}
        </option>
      </select>
    </div>
    <p v-else class="empty">
      Run the case at many sizes. Its references must follow its params: a kernel, a formula or a
      module.
    </p>
    <SweepMap
      v-if="points"
      class="padded"
      :class="{ stale: store.stale || store.running }"
      :points="points"
      :selected="store.point"
      @open="store.open"
    />
    <div v-if="store.point" class="padded inline opened">
      <p class="grow">
        The table shows {{ visible(pointText(store.point)) }}.
        <span class="muted">{{ visible(store.point.reason ?? '') }}</span>
      </p>
      <button @click="store.leave">Back to the Case</button>
    </div>
  </div>
</template>

<style scoped>
.sweep {
  overflow: auto;
}
.padded {
  padding: 10px 12px;
}
.padded:not(figure) {
  flex: none;
}
figure {
  min-height: 140px;
}
.ruled {
  border-bottom: 1px solid var(--line);
}
.outcome {
  gap: 4px;
  padding-bottom: 0;
}
.outcome > * {
  flex: none;
}
.outcome select {
  align-self: start;
  max-width: 100%;
}
.opened {
  border-top: 1px solid var(--line);
  overflow-wrap: anywhere;
}
.stale {
  --pass: var(--muted);
}
</style>
