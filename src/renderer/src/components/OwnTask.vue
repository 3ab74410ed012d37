<!-- Draws its contents a moment after its parent, so that no one task has to draw all the panes. -->
<script setup lang="ts">
import { computedAsync } from '@vueuse/core';
import { ownTask } from '../own-task';

const isDue = computedAsync(() => ownTask().then(() => true), false);
</script>

<template>
  <slot v-if="isDue" />
</template>
