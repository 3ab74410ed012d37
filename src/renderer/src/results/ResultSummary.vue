<script setup lang="ts">
import { ChevronsDown } from '@lucide/vue';
import { computed } from 'vue';
import { fileName } from '../../../core/errors';
import { worstVerdict } from '../../../core/protocol/result';
import CommandButton from '../components/CommandButton.vue';
import VerdictBadge from '../components/VerdictBadge.vue';
import { visible } from '../format';
import { useDocumentStore } from '../stores/documents';
import { useRunStore } from '../stores/run';
import { useTableStore } from '../stores/table';
import OverrideList from './OverrideList.vue';
import { FAULT_SUMMARY, summaryOf, summaryOfSides } from './summary';

const table = useTableStore();
const run = useRunStore();
const documents = useDocumentStore();

const hasCase = computed(() => table.showsCase && run.casePath !== null);
const unsaved = computed(() => {
  const files = hasCase.value ? Object.keys(run.last?.texts ?? {}) : [];
  return visible(
    files
      .filter((file) => file in documents.unsaved)
      .map(fileName)
      .join(', '),
  );
});

const sentence = computed(() => {
  const { result, stepName, stale, running } = table.source;
  if (!result) return '';
  if (stale) return running ? 'Running again…' : 'The inputs have changed since this run';
  if (table.awaitsB) return 'Running B…';
  const own = table.verdict ?? result.verdict;
  const summary = own === result.verdict ? summaryOf(result, stepName) : FAULT_SUMMARY;
  const b = table.sideB?.outcome;
  return b ? summaryOfSides({ verdict: own, summary }, b) : summary;
});
const verdict = computed(
  () => table.verdict && worstVerdict([table.verdict, table.sideB?.outcome?.verdict ?? 'pass']),
);
</script>

<template>
  <div class="bar summary">
    <div class="grow" role="status" aria-label="Verdict">
      <p class="inline line">
        <VerdictBadge
          v-if="verdict"
          :verdict="verdict"
          :stale="table.source.stale || table.awaitsB"
        />
        <span class="ellipsis" :title="sentence">{{ sentence }}</span>
        <span v-if="unsaved" class="unsaved tone-warn" :title="`With unsaved edits to ${unsaved}`">
          unsaved
        </span>
      </p>
      <OverrideList v-if="hasCase" />
    </div>
    <CommandButton v-if="table.failures.length > 0" command="go.nextFailure" class="quiet muted">
      <ChevronsDown aria-hidden="true" /> Next failure
    </CommandButton>
    <span v-if="table.source.running || table.awaitsB" class="activity" />
  </div>
</template>

<style scoped>
.summary {
  position: relative;
  align-items: start;
  padding-right: 4px;
  overflow: hidden;
  background: var(--panel);
}
.line {
  height: 31px;
}
.summary > button {
  height: 25px;
  margin-top: 3px;
}
.unsaved {
  flex: none;
  font-size: 12px;
}
.verdict {
  font-weight: 650;
  text-transform: capitalize;
}
/* It appears late and moves in steps: a quick run shows nothing, and a long one keeps the cores. */
.activity {
  position: absolute;
  bottom: 0;
  left: -20%;
  width: 20%;
  height: 2px;
  background: var(--accent);
  animation: sweep 2s steps(12) 0.3s infinite;
}
@keyframes sweep {
  to {
    left: 100%;
  }
}
</style>
