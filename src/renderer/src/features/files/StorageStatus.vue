<script setup lang="ts">
import { visible } from '../../format';
import { storageProblem } from '../../shell/session';
</script>

<template>
  <span
    v-if="storageProblem"
    class="tone-warn ellipsis"
    role="alert"
    title="The settings folder cannot be written. Kernelscope keeps trying."
  >
    Unsaved edits and settings are not being kept: {{ visible(storageProblem) }}
  </span>
</template>
