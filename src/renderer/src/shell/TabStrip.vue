<script setup lang="ts">
import { Unlink, X } from '@lucide/vue';
import { computed, useTemplateRef } from 'vue';
import { useStrip } from '../components/use-strip';
import { visible } from '../format';
import { useCaseFileStore } from '../stores/case-files';
import { useDocumentStore } from '../stores/documents';
import { closeTab } from '../stores/saving';
import { useTabStore, type Tab } from '../stores/tabs';
import { contributed } from './feature';
import { tellingFolders } from './tab-folders';

const tabs = useTabStore();
const documents = useDocumentStore();
const caseFiles = useCaseFileStore();
const strip = useTemplateRef<HTMLElement>('strip');

const iconOf = (kind: string) => contributed('views').find((view) => view.kind === kind)?.icon;

const paths = computed(() => tabs.all.filter(({ kind }) => kind === 'text').map(({ id }) => id));
const folderOf = ({ id, kind }: Tab) => (kind === 'text' ? tellingFolders(id, paths.value) : '');

const labelOf = (tab: Tab): string =>
  [
    tab.title,
    folderOf(tab) && `in ${folderOf(tab)}`,
    tab.id in documents.unsaved && 'unsaved',
    caseFiles.unread.includes(tab.id) && 'not in this case',
  ]
    .filter(Boolean)
    .join(', ');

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
      :aria-label="visible(labelOf(tab))"
      :aria-selected="tab === tabs.active"
      :tabindex="tab === tabs.active ? 0 : -1"
      @click="tabs.activeId = tab.id"
      @dblclick="tab.preview = false"
      @mouseup.middle="closeTab(tab.id)"
      @keydown.delete="closeTab(tab.id)"
    >
      <component :is="iconOf(tab.kind)" v-if="iconOf(tab.kind)" aria-hidden="true" />
      <Unlink v-if="caseFiles.unread.includes(tab.id)" class="tone-warn" aria-hidden="true" />
      <span class="ellipsis">{{ visible(tab.title) }}</span>
      <span v-if="folderOf(tab)" class="folder muted ellipsis">{{ visible(folderOf(tab)) }}</span>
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
.folder {
  font-size: 11px;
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
