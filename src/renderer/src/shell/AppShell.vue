<script setup lang="ts">
import { useDropZone } from '@vueuse/core';
import { computed, watchEffect } from 'vue';
import { onDesktop } from '../bridge';
import OwnTask from '../components/OwnTask.vue';
import SplitPanes from '../components/SplitPanes.vue';
import DetailPane from '../results/DetailPane.vue';
import TablePane from '../results/TablePane.vue';
import { useTabStore } from '../stores/tabs';
import CentrePane from './CentrePane.vue';
import { useCommands } from './commands';
import { currentPick, questions, showError } from './dialogs';
import { contributed, inOrder } from './feature';
import { useLayoutStore } from './layout';
import { openPaths } from './opening';
import PickDialog from './PickDialog.vue';
import QuestionDialog from './QuestionDialog.vue';
import SideBar from './SideBar.vue';
import { start } from './start';
import StatusBar from './StatusBar.vue';
import { subject } from './subject';
import ToolBar from './ToolBar.vue';

const layout = useLayoutStore();
const tabs = useTabStore();

/** Before the first tab opens it keeps its room, so that nothing jumps when a case arrives. */
const hasSideBar = computed(
  () =>
    layout.sideBarShown &&
    !tabs.isApart &&
    (!tabs.active || inOrder(contributed('sideSections')).length > 0),
);

const resultsBelow = computed(() => layout.resultsBelow || tabs.view?.resultsBelow);

const { isOverDropZone } = useDropZone(document.documentElement, {
  checkValidity: (items) => [...items].some(({ kind }) => kind === 'file'),
  onDrop: (files) => void window.kernelscope.dropped(files ?? []).then(openPaths),
});

watchEffect(() => {
  document.title = [subject(), 'Kernelscope'].filter(Boolean).join(' – ');
});

useCommands();
onDesktop('open', (paths) => void openPaths(paths));
start().catch(showError);
</script>

<template>
  <div class="shell stack">
    <ToolBar />
    <main class="grow">
      <SplitPanes
        label="Side bar width"
        direction="horizontal"
        :first-percent="15"
        :hide="hasSideBar ? undefined : 'first'"
      >
        <template #first><SideBar data-pane="side" /></template>
        <template #second>
          <SplitPanes
            label="Editor size"
            :direction="resultsBelow ? 'vertical' : 'horizontal'"
            :first-percent="48"
            :hide="tabs.view?.wide ? 'second' : undefined"
          >
            <template #first><CentrePane data-pane="centre" /></template>
            <template #second>
              <SplitPanes
                :key="String(resultsBelow)"
                :label="resultsBelow ? 'Table width' : 'Table size'"
                :direction="resultsBelow ? 'horizontal' : 'vertical'"
                :first-percent="resultsBelow ? 56 : 36"
              >
                <template #first
                  ><OwnTask><TablePane data-pane="table" /></OwnTask
                ></template>
                <template #second
                  ><OwnTask><DetailPane data-pane="detail" /></OwnTask
                ></template>
              </SplitPanes>
            </template>
          </SplitPanes>
        </template>
      </SplitPanes>
    </main>
    <StatusBar />
    <div v-if="isOverDropZone" class="drop-hint">
      <span>Drop a case, a kernel with its dumps, captures, or two dumps to compare</span>
    </div>
    <component :is="overlay" v-for="(overlay, index) in contributed('overlays')" :key="index" />
    <PickDialog v-if="currentPick" :key="currentPick.title" :pick="currentPick" />
    <QuestionDialog v-if="questions[0]" :key="questions[0].title" :question="questions[0]" />
  </div>
</template>

<style scoped>
.shell {
  height: 100%;
}
.drop-hint {
  position: fixed;
  z-index: 90;
  display: grid;
  inset: 0;
  place-items: center;
  border: 2px solid var(--accent);
  background: color-mix(in srgb, var(--surface) 70%, transparent);
  pointer-events: none;
}
.drop-hint span {
  padding: 10px 16px;
  border-radius: 6px;
  background: var(--accent);
  color: var(--on-accent);
}
</style>
