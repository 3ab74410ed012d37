<script setup lang="ts">
import { computed } from 'vue';
import {
  conditionLabels,
  ranked,
  settingsText,
  tuningOutcome,
} from '../../../../core/protocol/bench-text';
import { countText } from '../../../../core/protocol/number-text';
import CommandButton from '../../components/CommandButton.vue';
import FindingList from '../../components/FindingList.vue';
import PagedItems from '../../components/PagedItems.vue';
import { visible } from '../../format';
import { showError } from '../../shell/dialogs';
import TimingSettings from '../timing/TimingSettings.vue';
import CandidateChart from './CandidateChart.vue';
import { useTunerStore } from './store';

const tuner = useTunerStore();

const candidates = computed(() => ranked(tuner.result?.candidates ?? []));
const timed = computed(() => candidates.value.filter(({ times }) => times));
const rejected = computed(() => candidates.value.filter(({ times }) => !times));
const findings = computed(() => {
  const { findings: own = [], rewrite } = tuner.result ?? {};
  return rewrite && 'refused' in rewrite ? [...own, rewrite.refused] : own;
});
</script>

<template>
  <section class="stack grow" aria-label="Tuner" :aria-busy="tuner.running">
    <form class="bar" @submit.prevent="tuner.start().catch(showError)">
      <input
        v-model="tuner.typed"
        class="grow mono"
        data-first-focus
        aria-label="Values to try"
        placeholder="GROUP=64,128,256 stage.ROWS=1,2   (empty: the case's own tune)"
        :aria-invalid="tuner.isMistyped"
      />
      <TimingSettings />
      <button v-if="tuner.running" type="button" @click="tuner.stop">Stop</button>
      <button v-else class="primary" :disabled="!tuner.canStart">Search</button>
    </form>
    <div v-if="tuner.result" class="outcome stack grow">
      <template v-if="candidates.length > 0">
        <div class="inline">
          <p class="grow" :class="{ muted: tuner.stale }" role="status" aria-label="Winner">
            <strong v-if="tuner.stale">Stale: the case has changed.</strong>
            {{ visible(tuningOutcome(tuner.result)) }}
          </p>
          <CommandButton command="tuner.write">Write Back</CommandButton>
        </div>
        <p class="note muted">
          Tried {{ countText(candidates.length) }} of {{ countText(tuner.result.space) }}, each
          checked before it was timed; {{ conditionLabels(tuner.result).join('; ') }}.
        </p>
      </template>
      <FindingList :findings="findings" />
      <CandidateChart v-if="timed.length > 0" :candidates="timed" :result="tuner.result" />
      <PagedItems v-slot="{ page }" :items="rejected">
        <ul v-if="page.length > 0" aria-label="Candidates without a time">
          <li v-for="({ settings, status, reason }, index) in page" :key="index">
            <span class="tone-fail">✕ {{ status }}</span>
            <span class="mono">{{ visible(settingsText(settings)) }}</span>
            <span class="muted">{{ visible(reason ?? '') }}</span>
          </li>
        </ul></PagedItems
      >
    </div>
    <p v-else class="empty">
      {{
        tuner.running
          ? 'Checking and timing the candidates…'
          : 'List the defines, overrides or params to vary. Only a candidate that passes the case is timed.'
      }}
    </p>
  </section>
</template>

<style scoped>
.bar {
  min-height: 38px;
}
.outcome {
  gap: 8px;
  padding: 10px;
  overflow: auto;
}
.outcome > * {
  flex: none;
}
ul {
  display: grid;
  grid-template-columns: max-content max-content 1fr;
  align-items: baseline;
  gap: 4px 12px;
  padding-top: 8px;
  border-top: 1px solid var(--line);
}
li {
  display: contents;
}
</style>
