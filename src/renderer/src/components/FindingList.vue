<script setup lang="ts">
import { fileName } from '../../../core/errors';
import type { Finding, FindingKind } from '../../../core/protocol/result';
import { visible } from '../format';
import { useTabStore } from '../stores/tabs';

defineProps<{ findings: Finding[] }>();

const tabs = useTabStore();

const TONES: Partial<Record<FindingKind, string>> = {
  note: 'muted',
  vacuous: 'tone-warn',
  uninitialized: 'tone-warn',
  'first-non-finite': 'tone-warn',
};

const placeOf = ({ file = '', line, column }: Finding): string =>
  [visible(fileName(file)), line, column].filter(Boolean).join(':');
</script>

<template>
  <ul v-if="findings.length > 0" class="findings" aria-label="Findings">
    <li v-for="(finding, index) in findings" :key="index">
      <span class="kind" :class="TONES[finding.kind] ?? 'tone-fail'">{{ finding.kind }}</span>
      {{ finding.message.split('\n').map(visible).join('\n') }}
      <button
        v-if="finding.file && finding.line"
        class="link"
        :title="finding.file"
        @click="tabs.openText({ ...finding, file: finding.file })"
      >
        {{ placeOf(finding) }}
      </button>
    </li>
  </ul>
</template>

<style scoped>
.findings {
  display: grid;
  gap: 4px;
  list-style: none;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
.kind {
  margin-right: 4px;
  font-weight: 600;
}
</style>
