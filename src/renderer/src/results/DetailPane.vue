<script setup lang="ts">
import { TabsContent, TabsList, TabsRoot, TabsTrigger } from 'reka-ui';
import { computed } from 'vue';
import OwnTask from '../components/OwnTask.vue';
import { contributed, inOrder } from '../shell/feature';
import { useLayoutStore } from '../shell/layout';
import { useTableStore } from '../stores/table';
import RowStatement from './RowStatement.vue';

const layout = useLayoutStore();
const table = useTableStore();

const panels = computed(() => inOrder(contributed('detailTabs')));
const front = computed(
  () => panels.value.find(({ id }) => id === layout.detailTab) ?? panels.value.at(0),
);

/** From a picked element to its row, then from the row's detail to the table. */
function backOut(): void {
  if (table.selectedElement === undefined) void layout.focus('table');
  table.selectedElement = undefined;
}
</script>

<template>
  <section
    class="stack grow"
    :class="{ stale: table.stale }"
    aria-label="Detail"
    @keydown.esc="backOut"
  >
    <RowStatement v-if="table.source.result" />
    <OwnTask v-if="front"
      ><TabsRoot
        class="stack grow"
        :model-value="front.id"
        @update:model-value="layout.detailTab = $event"
      >
        <TabsList v-show="panels.length > 1" class="tabs" aria-label="Detail">
          <TabsTrigger v-for="{ id, title, badge } in panels" :key="id" :value="id">
            {{ title }} <span v-if="badge?.()" class="badge">{{ badge() }}</span>
          </TabsTrigger>
        </TabsList>
        <TabsContent :key="front.id" :value="front.id" class="panel stack grow">
          <component :is="front.component" />
        </TabsContent> </TabsRoot
    ></OwnTask>
  </section>
</template>

<style scoped>
.stale {
  --pass: var(--muted);
}
.stale .panel {
  color: var(--muted);
}
.stale :deep(canvas) {
  filter: grayscale(1);
  opacity: 0.6;
  transition: all 0s 0.15s;
}
.tabs {
  display: flex;
  flex: none;
  padding: 0 2px;
  overflow-x: auto;
  box-shadow: inset 0 -1px var(--line);
}
.tabs button {
  height: 28px;
  border: 0;
  border-radius: 0;
  background: none;
  color: var(--muted);
}
.tabs button[aria-selected='true'] {
  box-shadow: inset 0 -2px var(--accent);
  color: var(--text);
}
.badge {
  padding: 0 5px;
  border-radius: 8px;
  background: var(--hover);
  font-size: 11px;
}
.panel {
  overflow: auto;
}
</style>
