<script setup lang="ts">
defineProps<{ label: string; hint?: string; error?: string }>();
</script>

<template>
  <label class="field stack">
    <span class="muted">{{ label }}</span>
    <slot />
    <span v-if="error" class="tone-fail" role="alert">{{ error }}</span>
    <span v-else-if="hint" class="muted">{{ hint }}</span>
  </label>
</template>

<style scoped>
.field {
  gap: 2px;
}
span {
  font-size: 12px;
}
</style>
