<script setup lang="ts">
import { refAutoReset } from '@vueuse/core';
import type { Progress } from '../../../core/protocol/engine';
import { onDesktop } from '../bridge';
import { visible } from '../format';
import { contributed } from './feature';
import { notice } from './notices';

const PROGRESS_SHOWN_MS = 1000;

const progress = refAutoReset<Progress | undefined>(undefined, PROGRESS_SHOWN_MS);
onDesktop('progress', (update) => {
  progress.value = update.done < update.total ? update : undefined;
});
</script>

<template>
  <footer class="inline muted">
    <span class="grow ellipsis" role="status">{{ visible(notice) }}</span>
    <label v-if="progress" class="inline">
      <span class="ellipsis">{{ visible(progress.label) }}</span>
      <progress :value="progress.done" :max="progress.total" />
    </label>
    <component :is="item" v-for="(item, index) in contributed('statusItems')" :key="index" />
  </footer>
</template>

<style scoped>
footer {
  flex: none;
  gap: 14px;
  height: var(--row);
  padding: 0 6px 0 10px;
  border-top: 1px solid var(--line);
  background: var(--panel);
  font-size: 12px;
  white-space: nowrap;
}
progress {
  width: 90px;
  height: 10px;
  accent-color: var(--accent);
}
</style>
