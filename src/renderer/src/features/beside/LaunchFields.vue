<script setup lang="ts">
import { ref } from 'vue';
import { LAUNCH_KEYS } from '../../../../core/protocol/beside';
import FormField from '../../components/FormField.vue';
import LazyInput from '../../components/LazyInput.vue';
import { useBesideStore } from './store';

const EXAMPLES = {
  entry: 'main',
  defines: 'TILE: 32',
  overrides: 'WG: 128',
  bind: 'x: hidden',
  workgroups: 'ceil(N / 128)',
};

const beside = useBesideStore();
const typed = ref({ ...beside.open?.typed });
const error = ref('');

async function set(key: keyof typeof EXAMPLES, text: string): Promise<void> {
  typed.value = { ...typed.value, [key]: text };
  error.value = await beside.setKeys(typed.value).then(
    () => '',
    (reason: unknown) => (reason as Error).message,
  );
}
</script>

<template>
  <div class="launch" role="group" aria-label="Where B is launched unlike A">
    <FormField v-for="key in LAUNCH_KEYS" :key="key" :label="`${key} of B`">
      <LazyInput
        class="mono"
        placeholder="as in A"
        :title="`Such as ${EXAMPLES[key]}`"
        :model-value="typed[key] ?? ''"
        @update:model-value="set(key, $event)"
      />
    </FormField>
    <p v-if="error" class="tone-fail" role="alert">{{ error }}</p>
  </div>
</template>

<style scoped>
.launch {
  display: grid;
  flex: none;
  grid-template-columns: 1fr 2fr 2fr 3fr 2fr;
  gap: 4px 8px;
  padding: 5px 10px 8px;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
}
p {
  grid-column: 1 / -1;
}
</style>
