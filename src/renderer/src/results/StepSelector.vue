<script setup lang="ts">
import { computed, useTemplateRef, watch } from 'vue';
import { isFailure } from '../../../core/protocol/result';
import VerdictBadge from '../components/VerdictBadge.vue';
import { visible } from '../format';
import { useTableStore } from '../stores/table';

const table = useTableStore();
const strip = useTemplateRef<HTMLElement>('strip');

const name = computed(() => visible(table.source.stepName));
const steps = computed(() =>
  [...table.steps].map(([step, indices]) => {
    const rows = indices.map((index) => table.rows[index]);
    const deciding = rows.find(isFailure) ?? rows.find(({ verdict }) => verdict === 'pass');
    return { step, verdict: deciding?.verdict ?? 'info' };
  }),
);

watch(
  () => table.step,
  () => {
    const chosen = strip.value?.querySelector<HTMLElement>('[aria-checked="true"]');
    chosen?.scrollIntoView({ inline: 'center', block: 'nearest' });
    if (strip.value?.contains(document.activeElement)) chosen?.focus();
  },
  { flush: 'post' },
);
</script>

<template>
  <div class="bar">
    <span class="caption">{{ name }}</span>
    <div
      ref="strip"
      class="strip grow"
      role="radiogroup"
      :aria-label="name"
      @keydown.left.prevent="table.moveStep(-1)"
      @keydown.right.prevent="table.moveStep(1)"
      @wheel.passive="strip?.scrollBy($event.deltaY, 0)"
    >
      <button
        v-for="{ step, verdict } in steps"
        :key="step"
        role="radio"
        :aria-checked="step === table.step"
        :tabindex="step === table.step ? 0 : -1"
        @click="table.selectStep(step)"
      >
        {{ step }} <VerdictBadge :verdict="verdict" :stale="table.stale" compact />
      </button>
    </div>
    <span class="muted">{{ table.steps.size }} in all</span>
  </div>
</template>

<style scoped>
#app .strip {
  display: flex;
  gap: 2px;
  overflow: auto hidden;
  scrollbar-width: none;
}
button {
  gap: 3px;
  padding: 0 5px 0 7px;
  border-color: transparent;
}
button[aria-checked='true'] {
  background: var(--selection);
  font-weight: 600;
}
.muted {
  font-size: 12px;
}
</style>
