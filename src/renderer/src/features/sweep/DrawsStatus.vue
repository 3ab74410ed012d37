<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed } from 'vue';
import { conditionsText } from '../../../../core/protocol/sweep-summary';
import { useRunStore } from '../../stores/run';

const run = useRunStore();

const text = computed(() => conditionsText(run.variant));

function reset(): void {
  const { seed: _seed, inputs: _inputs, ...own } = run.variant;
  run.variant = own;
}
</script>

<template>
  <button v-if="text" class="quiet" title="Go back to the case's own random values" @click="reset">
    <span class="tone-warn">Drawn with {{ text }}</span>
    <X aria-hidden="true" />
  </button>
</template>
