<script setup lang="ts">
import { storeToRefs } from 'pinia';
import { computed, watch } from 'vue';
import { fileName } from '../../../../core/errors';
import { coverageCounts, mutantCounts } from '../../../../core/protocol/mutation-summary';
import CommandButton from '../../components/CommandButton.vue';
import FindingList from '../../components/FindingList.vue';
import JobStatus from '../../components/JobStatus.vue';
import VirtualList from '../../components/VirtualList.vue';
import { visible } from '../../format';
import { useTabStore } from '../../stores/tabs';
import { isSurvivor, useMutantStore, type Listed } from './store';

const store = useMutantStore();
const tabs = useTabStore();

const { showsAll, selected } = storeToRefs(store);
const listed = computed((): Listed[] => {
  const all = [...(store.report?.mutants ?? []), ...(store.report?.waived ?? [])];
  return [
    ...all.filter(isSurvivor),
    ...(showsAll.value ? all.filter((it) => !isSurvivor(it)) : []),
  ];
});
const chosen = computed(() => (selected.value < 0 ? undefined : listed.value.at(selected.value)));

const statusOf = ({ status, reason }: Listed): string => (reason === undefined ? status : 'waived');

function sentenceOf({ reason, killedBy, explanation = '' }: Listed): string {
  if (reason !== undefined) return `Waived: ${reason}`;
  return killedBy === null ? explanation : `Killed by ${killedBy}. ${explanation}`;
}

watch(selected, () => {
  if (chosen.value && store.isUnchanged(chosen.value.file))
    void tabs.openText(chosen.value, { inPassing: true });
});
</script>

<template>
  <div class="stack grow" :class="{ stale: store.stale }">
    <div class="bar head">
      <JobStatus
        label="Mutants"
        :running="store.running"
        :stale="store.stale"
        :verdict="store.report?.verdict"
        @stop="store.stop"
      >
        <template v-if="store.report?.coverage.length">
          {{ mutantCounts(store.report) }} {{ coverageCounts(store.report) }}
        </template>
      </JobStatus>
      <div v-if="!store.running" class="inline">
        <label class="inline"><input v-model="showsAll" type="checkbox" />List all</label>
        <CommandButton command="mutants.run">Run Again</CommandButton>
        <CommandButton command="mutants.runFolder">Run the Folder</CommandButton>
      </div>
    </div>
    <FindingList class="padded" :findings="store.report?.findings ?? []" />
    <VirtualList
      v-if="listed.length > 0"
      v-slot="{ item }"
      v-model="selected"
      class="grow mutants"
      label="Mutants"
      :items="listed"
      @dblclick="chosen && store.openBeside(chosen)"
      @keydown.enter="chosen && store.openBeside(chosen)"
    >
      <span class="word" :class="isSurvivor(item) ? 'tone-warn' : 'muted'">{{
        statusOf(item)
      }}</span>
      <span class="mono grow ellipsis" :title="visible(item.description)">
        {{ visible(item.description) }}
      </span>
      <span class="muted">{{ visible(fileName(item.file)) }}:{{ item.line }}</span>
    </VirtualList>
    <p v-else-if="store.report?.verdict === 'pass' && !store.stale" class="empty">
      No mutant survived without a waiver.
    </p>
    <div v-if="chosen" class="chosen padded inline">
      <p class="grow">{{ visible(sentenceOf(chosen)) }}</p>
      <button @click="store.openBeside(chosen)">Open Side by Side</button>
      <button v-if="isSurvivor(chosen)" @click="store.waiving = chosen">Waive…</button>
    </div>
  </div>
</template>

<style scoped>
.head,
.chosen {
  flex-wrap: wrap;
  padding-block: 4px;
}
.padded {
  flex: none;
  padding: 6px 10px;
}
.mutants {
  min-height: 72px;
}
.word {
  flex: 0 0 58px;
}
.chosen {
  border-top: 1px solid var(--line);
}
.chosen p {
  flex-basis: 220px;
  overflow-wrap: anywhere;
}
.stale .mutants {
  --warn: var(--muted);
}
</style>
