<script setup lang="ts">
import { X } from '@lucide/vue';
import { useTemplateRef } from 'vue';
import { useStrip } from '../components/use-strip';
import { visible } from '../format';
import { useDocumentStore } from '../stores/documents';
import { closeTab } from '../stores/saving';
import { useTabStore } from '../stores/tabs';
import { contributed } from './feature';

const tabs = useTabStore();
const documents = useDocumentStore();
const strip = useTemplateRef<HTMLElement>('strip');

const iconOf = (kind: string) => contributed('views').find((view) => view.kind === kind)?.icon;

useStrip(strip, () => tabs.activeId, 'nearest');
</script>

<template>
  <div
    ref="strip"
    class="strip"
    role="tablist"
    aria-label="Open files"
    @keydown.left="tabs.cycle(-1)"
    @keydown.right="tabs.cycle(1)"
  >
    <div
      v-for="tab in tabs.all"
      :key="tab.id"
      class="tab"
      :class="{ preview: tab.preview, dirty: tab.id in documents.unsaved }"
      role="tab"
      :title="tab.tooltip && visible(tab.tooltip)"
      :aria-label="visible(tab.title) + (tab.id in documents.unsaved ? ', unsaved' : '')"
      :aria-selected="tab === tabs.active"
      :tabindex="tab === tabs.active ? 0 : -1"
      @click="tabs.activeId = tab.id"
      @dblclick="tab.preview = false"
      @mouseup.middle="closeTab(tab.id)"
      @keydown.delete="closeTab(tab.id)"
    >
      <component :is="iconOf(tab.kind)" v-if="iconOf(tab.kind)" aria-hidden="true" />
      <span class="ellipsis">{{ visible(tab.title) }}</span>
      <span class="close" title="Close" @click.stop="closeTab(tab.id)"
        ><X aria-hidden="true"
      /></span>
    </div>
  </div>
</template>

<style scoped>
#app .strip {
  display: flex;
  flex: none;
  height: 32px;
  overflow: auto hidden;
  background: var(--panel);
  box-shadow: inset 0 -1px var(--line);
  scrollbar-width: none;
  user-select: none;
}
.tab {
  display: flex;
  flex: none;
  align-items: center;
  gap: 5px;
  max-width: 260px;
  padding: 0 5px 0 12px;
  border-right: 1px solid var(--line);
  color: var(--muted);
  cursor: pointer;
}
.tab[aria-selected='true'] {
  background: var(--surface);
  box-shadow: inset 0 1.5px var(--accent);
  color: var(--text);
}
.preview .ellipsis {
  padding-right: 2px;
  font-style: italic;
}
.close {
  display: grid;
  flex: none;
  place-items: center;
  width: 18px;
  height: 18px;
  border-radius: 4px;
}
.close:hover {
  background: var(--hover);
}
.close .lucide {
  width: 13px;
}
.tab:not(:hover, [aria-selected='true'], .dirty) .close {
  visibility: hidden;
}
.dirty .close:not(:hover) {
  background: radial-gradient(var(--text) 3.5px, transparent 4.5px);
  color: transparent;
}
</style>
