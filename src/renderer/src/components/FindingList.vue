<script setup lang="ts">
import { fileName } from '../../../core/errors';
import { isGeneralNote, type Finding, type FindingKind } from '../../../core/protocol/result';
import { visible } from '../format';
import { useTabStore, type Place } from '../stores/tabs';
import PagedItems from './PagedItems.vue';

const { label = 'Findings' } = defineProps<{ findings: Finding[]; label?: string }>();

const tabs = useTabStore();

const TONES: Partial<Record<FindingKind, string>> = {
  note: 'muted',
  vacuous: 'tone-warn',
  uninitialized: 'tone-warn',
  'first-non-finite': 'tone-warn',
};

function placesOf({ file, line, column, related }: Finding): Place[] {
  if (!file || !line) return [];
  const isOneLine = !related || (related.file === file && related.line === line);
  return [{ file, line, column }, ...(isOneLine ? [] : [related])];
}

/** A note on a whole file has no link that would name it. */
function textOf(finding: Finding): string {
  const { file, message } = finding;
  const about = file && isGeneralNote(finding) ? `${visible(fileName(file))}: ` : '';
  return about + message.split('\n').map(visible).join('\n');
}

const placeText = ({ file, line, column }: Place): string =>
  [visible(fileName(file)), line, column].filter(Boolean).join(':');
</script>

<template>
  <div v-if="findings.length > 0">
    <PagedItems v-slot="{ page }" :items="findings">
      <ul class="findings" :aria-label="label">
        <li
          v-for="(finding, index) in page"
          :key="index"
          :title="finding.file && visible(finding.file)"
        >
          <span class="kind" :class="TONES[finding.kind] ?? 'tone-fail'">{{ finding.kind }}</span>
          {{ textOf(finding) }}
          <button
            v-for="place in placesOf(finding)"
            :key="placeText(place)"
            class="link"
            :title="place.file"
            @click="tabs.openText(place)"
          >
            {{ placeText(place) }}
          </button>
        </li>
      </ul></PagedItems
    >
  </div>
</template>

<style scoped>
.findings {
  display: grid;
  gap: 4px;
  list-style: none;
  overflow-wrap: anywhere;
  white-space: pre-line;
}
.link + .link {
  margin-left: 8px;
}
.kind {
  margin-right: 4px;
  font-weight: 600;
}
</style>
