<script setup lang="ts">
// Reports its text on Enter or on leaving. A redraw meanwhile leaves what was typed alone.
const text = defineModel<string>({ required: true });
</script>

<template>
  <input v-model.lazy="text" spellcheck="false" />
</template>
