<script setup lang="ts">
import { Search } from '@lucide/vue';
import CommandButton from '../components/CommandButton.vue';
import { visible } from '../format';
import { commandById, keyLabel } from './commands';
import { contributed } from './feature';
import { subject } from './subject';

const buttons = contributed('commands')
  .flatMap(({ id, button, group = Infinity }) => (button ? [{ id, group, ...button }] : []))
  .sort((a, b) => a.group - b.group);
</script>

<template>
  <header class="bar">
    <CommandButton v-for="{ id, icon, label } in buttons" :key="id" :command="id" class="quiet">
      <component :is="icon" aria-hidden="true" /> {{ label }}
    </CommandButton>
    <h1 class="grow ellipsis">
      {{ visible(subject() ?? 'Kernelscope') }}
    </h1>
    <CommandButton command="palette" class="palette muted">
      <Search aria-hidden="true" /> Commands
      <kbd>{{ keyLabel(commandById('palette')?.key) }}</kbd>
    </CommandButton>
  </header>
</template>

<style scoped>
header {
  gap: 6px;
  height: 36px;
  padding: 0 6px;
  background: var(--panel);
}
h1 {
  text-align: center;
}
.palette {
  border-color: var(--line);
}
</style>
