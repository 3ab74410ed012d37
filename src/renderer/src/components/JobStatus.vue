<script setup lang="ts">
import type { Result } from '../../../core/protocol/result';
import VerdictBadge from './VerdictBadge.vue';

defineProps<{
  label: string;
  running: boolean;
  stale: boolean;
  verdict?: Result['verdict'] | 'info';
}>();
const emit = defineEmits<{ stop: [] }>();
</script>

<template>
  <div class="status inline grow" role="status" :aria-label="label" :aria-busy="running">
    <template v-if="running">
      <span class="muted">Running…</span>
      <button type="button" @click="emit('stop')">Stop</button>
    </template>
    <template v-else-if="verdict">
      <VerdictBadge :verdict="verdict" :stale="stale" />
      <span :class="{ muted: stale }"><slot /></span>
    </template>
  </div>
</template>

<style scoped>
.status {
  flex-basis: 220px;
  align-items: baseline;
}
.verdict {
  align-self: center;
}
</style>
