<script setup lang="ts">
import { computed } from 'vue';
import { commandById, isEnabled, keyLabel, runCommand } from '../shell/commands';

const props = defineProps<{ command: string }>();

const found = computed(() => commandById(props.command));
</script>

<template>
  <button
    v-if="found"
    type="button"
    :disabled="!isEnabled(found)"
    :title="found.key ? `${found.title} (${keyLabel(found.key)})` : found.title"
    @click="runCommand(command)"
  >
    <slot>{{ found.title }}</slot>
  </button>
</template>
