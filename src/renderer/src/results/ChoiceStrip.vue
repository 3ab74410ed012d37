<script setup lang="ts" generic="Key extends string | number">
import { useTemplateRef, watch } from 'vue';
import { isFailure, type Row } from '../../../core/protocol/result';
import VerdictBadge from '../components/VerdictBadge.vue';
import { useTableStore } from '../stores/table';

const { choices, chosen } = defineProps<{
  label: string;
  /** `indices` are the rows whose verdicts a choice sums up. */
  choices: { key: Key; text: string; indices: number[] }[];
  chosen: Key;
}>();
const emit = defineEmits<{ choose: [key: Key]; move: [offset: number] }>();

const table = useTableStore();
const strip = useTemplateRef<HTMLElement>('strip');

function verdictOf(indices: number[]): Row['verdict'] {
  const rows = indices.map((index) => table.rows[index]);
  return (rows.find(isFailure) ?? rows.find((row) => row.verdict === 'pass'))?.verdict ?? 'info';
}

const takesTab = (key: Key): boolean =>
  key === (choices.find((choice) => choice.key === chosen) ?? choices[0]).key;

watch(
  [() => chosen, strip],
  () => {
    const button = strip.value?.querySelector<HTMLElement>('[aria-checked="true"]');
    button?.scrollIntoView({ inline: 'center', block: 'nearest' });
    if (strip.value?.contains(document.activeElement)) button?.focus();
  },
  { flush: 'post' },
);
</script>

<template>
  <div
    ref="strip"
    class="strip"
    role="radiogroup"
    :aria-label="label"
    @keydown.left.prevent="emit('move', -1)"
    @keydown.right.prevent="emit('move', 1)"
    @wheel.passive="strip?.scrollBy($event.deltaY, 0)"
  >
    <button
      v-for="{ key, text, indices } in choices"
      :key="key"
      role="radio"
      :aria-checked="key === chosen"
      :tabindex="takesTab(key) ? 0 : -1"
      @click="emit('choose', key)"
    >
      {{ text }} <VerdictBadge :verdict="verdictOf(indices)" :stale="table.stale" compact />
    </button>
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
  flex: none;
  gap: 2px;
  padding: 0 3px 0 5px;
  border-color: transparent;
}
button[aria-checked='true'] {
  background: var(--selection);
  font-weight: 600;
}
</style>
