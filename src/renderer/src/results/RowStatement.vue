<script setup lang="ts">
import { computed } from 'vue';
import { UPHELD_TEXTS } from '../../../core/protocol/challenge-text';
import { countOf, figureText } from '../../../core/protocol/number-text';
import { isGeneralNote } from '../../../core/protocol/result';
import CommandButton from '../components/CommandButton.vue';
import FindingList from '../components/FindingList.vue';
import VerdictBadge from '../components/VerdictBadge.vue';
import { rowName, visible } from '../format';
import { useRunStore } from '../stores/run';
import { useTableStore } from '../stores/table';
import ChallengeStatement from './ChallengeStatement.vue';

const ORIGINS = {
  introduced: 'It fails on reference inputs too, so the fault is in this stage.',
  inherited: 'It passes on reference inputs, so the fault is in an earlier stage.',
};

const table = useTableStore();
const run = useRunStore();

const couldNotRun = computed(() => table.verdict === 'error');
const row = computed(() => (couldNotRun.value ? undefined : table.selectedRow));

/** Those about the selected row, then those about no row in particular. */
const findings = computed(() => [
  ...table.findings.filter((finding) => row.value && finding.row === table.selectedIndex),
  ...table.findings.filter((finding) => finding.row === undefined && !isGeneralNote(finding)),
]);
const notes = computed(() => table.findings.filter(isGeneralNote));

const reasonOfB = computed(() => row.value && table.failuresOfB?.get(table.selectedIndex)?.reason);

const sentences = computed(() => {
  if (!row.value) return '';
  const { reason, origin, count, maxAbs, limit, challenge } = row.value;
  if (challenge) return visible(reason ?? '');
  const measured =
    UPHELD_TEXTS[limit.text]?.(row.value) ??
    `${countOf(count, 'value')} compared; the largest error is ${figureText(maxAbs)}.`;
  const isRepeated = findings.value.some(({ message }) => message === reason);
  return visible([isRepeated ? '' : (reason ?? measured), origin && ORIGINS[origin]].join(' '));
});
</script>

<template>
  <div class="statement" tabindex="0" role="group" aria-label="What was found">
    <h2 v-if="row" class="inline">
      <VerdictBadge
        :verdict="table.worseRows[table.selectedIndex].verdict"
        :stale="table.stale"
        compact
      />
      <span class="ellipsis">{{ rowName(row) }}</span>
      <span v-if="table.steps.size > 1" class="step muted">
        {{ visible(table.source.stepName) }} {{ row.step }}
      </span>
    </h2>
    <h2 v-else-if="couldNotRun">Could not run</h2>
    <FindingList :findings="findings" />
    <p v-if="reasonOfB">B: {{ visible(reasonOfB) }}</p>
    <p v-if="sentences" :class="{ muted: findings.length > 0 || reasonOfB }">
      {{ table.sideB && !row?.challenge ? 'A: ' : '' }}{{ sentences }}
    </p>
    <ChallengeStatement v-if="row?.challenge" :challenge="row.challenge" />
    <FindingList :findings="notes" label="Notes" :class="{ muted: row }" />
    <p v-if="couldNotRun">
      <CommandButton
        v-if="table.showsCase && run.last?.needsTrust"
        command="run.trust"
        class="primary"
      />
      <CommandButton v-else-if="!findings.some(({ line }) => line)" command="run.again" />
    </p>
  </div>
</template>

<style scoped>
.statement {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 3px;
  max-height: 40%;
  padding: 7px 10px 8px;
  overflow: auto;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
  overflow-wrap: anywhere;
}
h2 {
  gap: 6px;
}
.step {
  flex: none;
  font-weight: 400;
}
</style>
