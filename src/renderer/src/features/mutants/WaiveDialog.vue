<script setup lang="ts">
import { ref, watch } from 'vue';
import FormField from '../../components/FormField.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { visible } from '../../format';
import { useMutantStore } from './store';

const store = useMutantStore();
const reason = ref('');

async function submit(): Promise<void> {
  const mutant = store.waiving;
  const given = reason.value.trim();
  if (!mutant || given === '') return;
  await store.waive(mutant, given);
  store.waiving = undefined;
}

watch(
  () => store.waiving,
  () => (reason.value = ''),
);
</script>

<template>
  <ModalDialog v-if="store.waiving" title="Waive a mutant" @close="store.waiving = undefined">
    <p class="mono">{{ visible(store.waiving.description) }}</p>
    <FormField
      label="Why can no input tell it from the kernel?"
      hint="If some input could, add that input to the case instead."
    >
      <input v-model="reason" @keydown.enter="submit" />
    </FormField>
    <template #actions>
      <button @click="store.waiving = undefined">Cancel</button>
      <button class="primary" :disabled="reason.trim() === ''" @click="submit">Waive</button>
    </template>
  </ModalDialog>
</template>
