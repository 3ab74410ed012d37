<script setup lang="ts">
import { computed, reactive, watchEffect } from 'vue';
import CommandButton from '../components/CommandButton.vue';
import { defineEditorComponent } from '../editor/load';
import { useRunStore } from '../stores/run';
import { useTabStore } from '../stores/tabs';
import { contributed } from './feature';
import TabStrip from './TabStrip.vue';

const TextEditor = defineEditorComponent(() => import('../editor/TextEditor.vue'));

const tabs = useTabStore();
const run = useRunStore();

/** A view is mounted when it is first shown, and keeps its state until its tab closes. */
const seen = reactive(new Set<string>());
watchEffect(() => {
  if (tabs.active) seen.add(tabs.active.kind === 'text' ? 'text' : tabs.active.id);
});
const views = computed(() =>
  tabs.all.flatMap((tab) => {
    const view = contributed('views').find(({ kind }) => kind === tab.kind);
    return view && seen.has(tab.id) ? [{ tab, component: view.component }] : [];
  }),
);
</script>

<template>
  <section class="stack grow" aria-label="Open files">
    <TabStrip v-if="tabs.all.length > 0" />
    <!-- `v-show` would reveal the editor only after it has tried to take the focus. -->
    <div
      v-if="seen.has('text')"
      class="stack grow"
      :style="{ display: tabs.active?.kind === 'text' ? undefined : 'none' }"
    >
      <TextEditor />
    </div>
    <div
      v-for="{ tab, component } in views"
      v-show="tab === tabs.active"
      :key="tab.id"
      class="stack grow"
    >
      <component :is="component" v-bind="tab.props" class="grow" />
    </div>
    <div v-if="!tabs.active && !run.isNewlyOpened" class="empty">
      <p>Drop a case, a kernel or captures here.</p>
      <p class="inline">
        <CommandButton command="file.open" />
        <CommandButton command="gallery.show" />
      </p>
    </div>
  </section>
</template>
