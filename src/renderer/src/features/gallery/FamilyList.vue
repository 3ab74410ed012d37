<script setup lang="ts">
import { useRunStore } from '../../stores/run';
import { useGalleryStore } from './store';

const run = useRunStore();
const gallery = useGalleryStore();
</script>

<template>
  <div class="families">
    <button
      v-for="{ name, cases } in gallery.families"
      :key="name"
      class="link"
      :title="cases[0].about"
      :aria-current="cases.some(({ path }) => path === run.casePath)"
      @click="gallery.open(cases[0].path)"
    >
      {{ name }}
    </button>
  </div>
</template>

<style scoped>
.families {
  display: flex;
  flex-wrap: wrap;
  gap: 2px 9px;
  padding: 0 4px 2px 10px;
  font-size: 12px;
}
#app [aria-current='true'] {
  color: var(--text);
  font-weight: 600;
}
</style>
