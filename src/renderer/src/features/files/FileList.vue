<script setup lang="ts">
import { Database, FileCode, FileCog } from '@lucide/vue';
import { computed, ref, watchEffect } from 'vue';
import { fileName } from '../../../../core/errors';
import { desktop } from '../../bridge';
import VirtualList from '../../components/VirtualList.vue';
import { visible } from '../../format';
import { openPaths } from '../../shell/opening';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import { useInspectorStore } from '../inspector/store';
import { textFilesOfCase } from './kinds';

/** Past the openers that would take a capture for a new run. */
const INSPECT_AFTER_ORDER = 60;

const run = useRunStore();
const tabs = useTabStore();
const documents = useDocumentStore();

const files = computed(() => [
  ...textFilesOfCase().map((path) => ({ path, icon: /\.ya?ml$/i.test(path) ? FileCog : FileCode })),
  ...(run.outline?.dataFiles ?? []).map((path) => ({ path, icon: Database })),
]);

const selected = ref(-1);
watchEffect(() => (selected.value = files.value.findIndex(({ path }) => path === tabs.activeId)));

/** As for a run, a dump that is not here is on the machine that the case runs on. */
async function inspect(path: string): Promise<void> {
  const { host } = run.adapter;
  const [{ kind }] = await desktop.describePaths([path]);
  if (host === undefined || kind !== 'missing') await openPaths([path], INSPECT_AFTER_ORDER);
  else await useInspectorStore().inspect({ remote: { host }, path });
}

const open = ({ path, icon }: (typeof files.value)[number]) =>
  icon === Database ? inspect(path) : tabs.openText({ file: path });
</script>

<template>
  <VirtualList
    v-slot="{ item }"
    v-model="selected"
    label="Files"
    :items="files"
    :row-px="22"
    :max-rows="24"
    @activate="open"
  >
    <component :is="item.icon" class="muted" aria-hidden="true" />
    <span class="grow ellipsis" :title="visible(item.path)">{{
      visible(fileName(item.path))
    }}</span>
    <span v-if="item.path in documents.unsaved" class="dot" role="img" aria-label="unsaved" />
  </VirtualList>
</template>

<style scoped>
.dot {
  width: 7px;
  height: 7px;
  border-radius: 50%;
  background: var(--text);
}
</style>
