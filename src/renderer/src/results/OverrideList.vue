<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { visible } from '../format';
import { overridesOf } from '../stores/overrides';
import { useRunStore } from '../stores/run';

const run = useRunStore();

const overrides = computed(() => overridesOf(run));
</script>

<template>
  <p v-if="overrides.length > 0" class="overrides tone-warn">
    Not the case as written:
    <button
      v-for="{ text, dropped } in overrides"
      :key="text"
      :aria-label="`Drop ${visible(text)}`"
      :title="`Drop ${visible(text)}`"
      @click="Object.assign(run, dropped)"
    >
      <span class="ellipsis">{{ visible(text) }}</span><X aria-hidden="true" />
    </button>
  </p>
</template>

<style scoped>
.overrides {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  gap: 3px 6px;
  padding-bottom: 5px;
  font-size: 12px;
}
button {
  gap: 3px;
  max-width: 100%;
  padding: 0 3px 0 6px;
  color: inherit;
}
</style>
