<script setup lang="ts" generic="Key extends string | number">
import { computed, useTemplateRef } from 'vue';
import { isFailure, type Row } from '../../../core/protocol/result';
import { useStrip } from '../components/use-strip';
import VerdictBadge from '../components/VerdictBadge.vue';
import { useTableStore } from '../stores/table';

const MAX_SHOWN = 64;

const { choices, chosen } = defineProps<{
  label: string;
  /** `indices` are the rows whose verdicts a choice sums up. */
  choices: { key: Key; text: string; indices: number[] }[];
  chosen: Key;
}>();
const emit = defineEmits<{ choose: [key: Key]; move: [offset: number] }>();

const table = useTableStore();
const strip = useTemplateRef<HTMLElement>('strip');

const judged = computed(() => {
  const { worseRows } = table;
  return choices.map(({ key, text, indices }) => ({
    key,
    text,
    verdict: verdictOf(indices.map((index) => worseRows[index])),
  }));
});
const cannotRunB = computed(() => table.sideB?.outcome?.verdict === 'error');

function verdictOf(parts: Pick<Row, 'verdict'>[]): Row['verdict'] {
  const passes = parts.some(({ verdict }) => verdict === 'pass');
  return parts.find(isFailure)?.verdict ?? (passes ? 'pass' : 'info');
}

const place = computed(() =>
  Math.max(
    choices.findIndex(({ key }) => key === chosen),
    0,
  ),
);

/** Those far from the chosen one are folded into a button at each end, which leads to the next. */
const shown = computed(() => {
  const all = judged.value;
  const start = place.value - (place.value % MAX_SHOWN);
  const end = start + MAX_SHOWN;
  const fold = (folded: typeof all, nearest: number) => {
    if (folded.length <= 1) return folded;
    const text = `${folded[0].text} … ${folded[folded.length - 1].text}`;
    return [{ key: all[nearest].key, text, verdict: verdictOf(folded) }];
  };
  return [
    ...fold(all.slice(0, start), start - 1),
    ...all.slice(start, end),
    ...fold(all.slice(end), end),
  ];
});

useStrip(strip, () => chosen, 'center');
</script>

<template>
  <div
    ref="strip"
    class="strip"
    role="radiogroup"
    :aria-label="label"
    @keydown.left.prevent="emit('move', -1)"
    @keydown.right.prevent="emit('move', 1)"
  >
    <button
      v-for="{ key, text, verdict } in shown"
      :key="key"
      role="radio"
      :aria-checked="key === chosen"
      :tabindex="key === choices[place].key ? 0 : -1"
      @click="emit('choose', key)"
    >
      {{ text }}
      <VerdictBadge
        :verdict="cannotRunB && !isFailure({ verdict }) ? 'error' : verdict"
        :stale="table.stale || table.awaitsB"
        compact
      />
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
