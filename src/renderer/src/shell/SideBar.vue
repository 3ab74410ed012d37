<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { computed } from 'vue';
import OwnTask from '../components/OwnTask.vue';
import { contributed, inOrder } from './feature';
import { kept } from './session';

const sections = computed(() => inOrder(contributed('sideSections')));
const folded = kept<Record<string, boolean>>('sideBar.folded', {});
</script>

<template>
  <nav class="grow" aria-label="Workspace">
    <section v-for="{ id, title, component, badge } in sections" :key="id">
      <h2>
        <button class="quiet" :aria-expanded="!folded[id]" @click="folded[id] = !folded[id]">
          <component :is="folded[id] ? ChevronRight : ChevronDown" aria-hidden="true" />
          <span class="caption grow">{{ title }}</span>
          <span class="count">{{ badge?.() }}</span>
        </button>
      </h2>
      <OwnTask v-if="!folded[id]"><component :is="component" class="content" /></OwnTask>
    </section>
  </nav>
</template>

<style scoped>
nav {
  overflow: hidden auto;
  background: var(--panel);
}
section {
  border-bottom: 1px solid var(--line);
}
h2 {
  display: flex;
  color: var(--muted);
}
h2 button {
  flex: 1;
  gap: 2px;
  height: 31px;
  padding: 0 9px 0 4px;
  border-radius: 0;
  text-align: left;
}
.count {
  font-size: 11px;
  font-weight: 400;
}
.content {
  margin-bottom: 6px;
}
</style>
