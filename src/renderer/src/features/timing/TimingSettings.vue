<script setup lang="ts">
import { CACHE_STATES } from '../../../../core/protocol/bench';
import { useTimingStore } from './store';

const timing = useTimingStore();
</script>

<template>
  <select v-model="timing.cache" aria-label="Cache">
    <option v-for="state in CACHE_STATES" :key="state" :value="state">{{ state }} cache</option>
  </select>
  <label
    class="inline"
    title="After a clean sanitizer run, no bounds clamping or workgroup zeroing"
  >
    <input v-model="timing.native" type="checkbox" /> Native
  </label>
</template>

<style scoped>
label {
  flex: none;
  gap: 4px;
}
</style>
