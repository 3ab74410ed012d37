<script setup lang="ts">
import { Undo2 } from '@lucide/vue';
import { computed } from 'vue';
import { valueText } from '../../../../core/protocol/number-text';
import type { Setting } from '../../../../core/protocol/run';
import IconButton from '../../components/IconButton.vue';
import LazyInput from '../../components/LazyInput.vue';
import { visible } from '../../format';
import { withoutNames } from '../../stores/overrides';
import { useRunStore } from '../../stores/run';

const run = useRunStore();

const params = computed(() => {
  const { params: own, each = {} } = run.outline ?? {};
  const lists = Object.entries(each).map(([name, values]) => [name, values.join(', ')] as const);
  // Those with several values come first.
  const varied = Object.fromEntries(lists);
  return Object.entries({ ...varied, ...own, ...varied, ...run.variant.params });
});

function settingOf(text: string): Setting {
  if (text === 'true' || text === 'false') return text === 'true';
  return Number.isFinite(Number(text)) ? Number(text) : text;
}

/** An empty field gives the param back to the case. */
function set(name: string, text: string): void {
  const { variant } = run;
  run.variant =
    text.trim() === ''
      ? withoutNames(variant, 'params', [name])
      : { ...variant, params: { ...variant.params, [name]: settingOf(text.trim()) } };
}
</script>

<template>
  <div class="params">
    <div v-for="[name, value] in params" :key="name" class="inline">
      <span class="grow ellipsis" :title="visible(name)">{{ visible(name) }}</span>
      <IconButton
        v-if="name in (run.variant.params ?? {})"
        :icon="Undo2"
        :label="`Reset ${visible(name)}`"
        @click="set(name, '')"
      />
      <LazyInput
        :model-value="typeof value === 'number' ? valueText(value) : String(value)"
        :aria-label="visible(name)"
        :title="visible(String(value))"
        @update:model-value="set(name, $event)"
      />
    </div>
  </div>
</template>

<style scoped>
.params {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  padding: 0 4px 0 10px;
}
.inline {
  gap: 2px;
}
input {
  field-sizing: content;
  min-width: 52px;
  max-width: 65%;
  text-overflow: ellipsis;
  min-height: 22px;
  padding: 0 5px;
  text-align: right;
}
.inline:not(:hover, :focus-within) input {
  border-color: transparent;
  background: none;
  color: var(--accent);
}
</style>
