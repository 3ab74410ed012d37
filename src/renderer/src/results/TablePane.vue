<script setup lang="ts">
import CommandButton from '../components/CommandButton.vue';
import OwnTask from '../components/OwnTask.vue';
import { useRunStore } from '../stores/run';
import { useTableStore } from '../stores/table';
import ChallengeTable from './ChallengeTable.vue';
import PageSelector from './PageSelector.vue';
import ResultSummary from './ResultSummary.vue';
import StageTable from './StageTable.vue';
import StepSelector from './StepSelector.vue';

const table = useTableStore();
const run = useRunStore();
</script>

<template>
  <section
    class="stack grow"
    :class="{ stale: table.stale }"
    aria-label="Results"
    :aria-busy="table.source.running"
  >
    <ResultSummary />
    <OwnTask v-if="table.rows.length > 0">
      <PageSelector v-if="table.pages.size > 1" />
      <StepSelector v-if="table.steps.size > 1" />
      <ChallengeTable
        v-if="table.selectedRow?.challenge"
        class="grow"
        :kind="table.selectedRow.challenge.kind"
      />
      <StageTable v-else class="grow" />
    </OwnTask>
    <div v-else-if="table.source.running" class="empty">Running…</div>
    <div v-else-if="table.source.result" class="empty">No tensor was compared.</div>
    <div v-else-if="run.casePath === null" class="empty">
      <p>No case is open.</p>
      <CommandButton command="gallery.show" />
    </div>
  </section>
</template>

<style scoped>
/* Whatever a feature adds to the table, none of it is green while the result is out of date. */
.stale {
  --pass: var(--muted);
  --text: var(--muted);
  color: var(--muted);
}
</style>
