<script setup lang="ts">
import { computed } from 'vue';
import { fileName } from '../../../core/errors';
import type { Challenge } from '../../../core/protocol/result';
import CommandButton from '../components/CommandButton.vue';
import { rowName, visible } from '../format';
import { useTableStore } from '../stores/table';
import { useTabStore } from '../stores/tabs';
import { indexOfRow, isOneFileEdit } from './challenges';

const { challenge } = defineProps<{ challenge: Challenge }>();

const table = useTableStore();
const tabs = useTabStore();

const lines = (text: string): string => text.trimEnd().split('\n').map(visible).join('\n');

const catcherIndex = computed(() => indexOfRow(table.rows, challenge.catcher));
</script>

<template>
  <p v-if="challenge.evidence">
    <template v-if="challenge.catcher && catcherIndex >= 0">
      {{ challenge.kind === 'rival' ? 'Caught by' : 'Refused in' }}
      <button class="link" @click="table.select(catcherIndex)">
        {{ rowName(challenge.catcher) }}</button>:
    </template>
    <template v-else>Refused before launch:</template>
    {{ visible(challenge.evidence) }}
  </p>
  <ul class="changes mono" aria-label="What it changes">
    <li v-for="(edit, index) in challenge.edits" :key="index">
      <button class="link" :title="edit.file" @click="tabs.openText(edit)">
        {{ visible(fileName(edit.file)) }}:{{ edit.line }}
      </button>
      <del>{{ lines(edit.replace) }}</del>
      <template v-if="edit.with !== ''">
        <span aria-hidden="true">→</span> <ins>{{ lines(edit.with) }}</ins>
      </template>
    </li>
    <li v-for="setting in challenge.settings" :key="setting">{{ visible(setting) }}</li>
  </ul>
  <p v-if="isOneFileEdit(challenge)"><CommandButton command="rival.beside" class="link" /></p>
</template>

<style scoped>
.changes {
  display: grid;
  gap: 2px;
  font-size: 12px;
  list-style: none;
}
li {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  gap: 0 8px;
}
del,
ins {
  white-space: pre-wrap;
}
del {
  color: var(--muted);
}
ins {
  text-decoration: none;
}
</style>
