<script setup lang="ts">
import { ArrowDownUp } from '@lucide/vue';
import { computed, onUnmounted, watch } from 'vue';
import type { DiffRequest } from '../../../../core/protocol/diff';
import { placeOf } from '../../../../core/protocol/open-options';
import { visible } from '../../format';
import ErrorChart from '../../results/ErrorChart.vue';
import { useTableStore } from '../../stores/table';
import { useTabStore } from '../../stores/tabs';
import DiffLandmarks from './DiffLandmarks.vue';
import DiffMap from './DiffMap.vue';
import DiffSettings from './DiffSettings.vue';
import { jumpsOf } from './landmarks';
import { useDiffStore } from './store';

const { id, request } = defineProps<{ id: string; request: DiffRequest }>();

const tabs = useTabStore();
const table = useTableStore();
const diffs = useDiffStore();

const report = computed(() => (table.source.id === id ? diffs.byTab.get(id)?.shown : undefined));
const jumps = computed(() => (report.value ? jumpsOf(report.value.result) : []));

function change(part: Partial<DiffRequest>): void {
  const tab = tabs.all.find((candidate) => candidate.id === id);
  if (tab) tab.props = { id, request: { ...request, ...part } };
}

function swap(): void {
  const map = request.map?.map((rule) => rule.split('=').reverse().join('='));
  change({ got: request.ref, ref: request.got, map });
}

watch(
  () => JSON.stringify(request),
  () => diffs.compare(id),
  { immediate: true },
);
onUnmounted(() => void diffs.forget(id));
</script>

<template>
  <div class="diff stack">
    <div class="inline">
      <dl class="grow">
        <template
          v-for="(path, side) in {
            Got: placeOf(request, request.got),
            Reference: placeOf(request, request.ref),
          }"
          :key="side"
        >
          <dt class="muted">{{ side }}</dt>
          <dd class="path ellipsis" :title="visible(path)">
            <bdi>{{ visible(path) }}</bdi>
          </dd>
        </template>
      </dl>
      <button @click="swap"><ArrowDownUp aria-hidden="true" /> Swap</button>
    </div>
    <DiffMap v-if="report && table.source.drawsMap" :class="{ stale: table.stale }" />
    <figure v-else class="stack" :class="{ stale: table.stale }">
      <figcaption class="inline">
        <span class="caption">Rel. L1 by tensor</span>
        <span v-if="report?.result.rows.length" class="muted note">
          in
          {{
            report.result.order === 'recorded' ? 'the recorded run order' : 'natural order of names'
          }}
        </span>
      </figcaption>
      <ErrorChart
        v-if="report?.result.rows.length"
        class="grow"
        label="Error by tensor, against the limit"
        :marked="jumps[0] && { row: jumps[0].row, label: 'largest jump' }"
      />
    </figure>
    <DiffLandmarks v-if="report" :result="report.result" :jumps="jumps" />
    <DiffSettings :request="request" @change="change" />
  </div>
</template>

<style>
.diff dl {
  display: grid;
  grid-template-columns: 92px minmax(0, 1fr);
  gap: 2px 8px;
}
</style>

<style scoped>
.diff {
  overflow: auto;
}
.diff > * {
  flex: none;
  padding: 10px 12px;
}
.diff > :first-child {
  border-bottom: 1px solid var(--line);
}
/* The end of a path tells more than its start. */
.path {
  direction: rtl;
  text-align: left;
}
.diff > figure {
  flex: 1 0 180px;
}
.stale :deep(canvas) {
  filter: grayscale(1);
}
</style>
