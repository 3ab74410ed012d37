<script setup lang="ts">
import { useTemplateRef, watch } from 'vue';
import { fileName } from '../../../../core/errors';
import FindingList from '../../components/FindingList.vue';
import { visible } from '../../format';
import { openPaths } from '../../shell/opening';
import { recent } from '../../shell/session';
import { useGalleryStore } from './store';

const gallery = useGalleryStore();
const list = useTemplateRef<HTMLElement>('list');

function move(offset: number): void {
  const buttons = [...(list.value?.querySelectorAll('button') ?? [])];
  const current = buttons.findIndex((button) => button === document.activeElement);
  buttons.at(Math.max(current + offset, 0))?.focus();
}
watch([list, () => gallery.families], () => move(0), { flush: 'post' });
</script>

<template>
  <div ref="list" class="gallery" @keydown.down.prevent="move(1)" @keydown.up.prevent="move(-1)">
    <section v-if="recent.length > 0">
      <h2 class="caption">Recent</h2>
      <button v-for="paths in recent.slice(0, 4)" :key="String(paths)" @click="openPaths(paths)">
        <span class="title">{{ visible(paths.map(fileName).join(', ')) }}</span>
        <span class="muted ellipsis">{{ visible(paths[0]) }}</span>
      </button>
    </section>
    <section v-for="{ name, cases } in gallery.families" :key="name">
      <h2 class="caption">{{ name }}</h2>
      <button v-for="{ path, title, about } in cases" :key="path" @click="gallery.open(path)">
        <span class="title">{{ title }}</span>
        <span class="muted">{{ about }}</span>
      </button>
    </section>
    <FindingList :findings="gallery.findings" />
  </div>
</template>

<style scoped>
.gallery {
  padding: 8px max(24px, 50% - 520px) 32px;
  overflow: auto;
}
h2 {
  margin: 18px 0 4px;
  padding: 0 8px 6px;
  border-bottom: 1px solid var(--line);
}
button {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 2fr);
  align-items: baseline;
  gap: 16px;
  width: 100%;
  padding: 5px 8px;
  border: 0;
  text-align: left;
  white-space: normal;
}
.title {
  color: var(--accent);
  font-weight: 500;
  overflow-wrap: anywhere;
}
.ellipsis {
  white-space: nowrap;
}
</style>
