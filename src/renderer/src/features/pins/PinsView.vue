<script setup lang="ts">
import { computed, onWatcherCleanup, ref, shallowRef, watchEffect } from 'vue';
import { fileName } from '../../../../core/errors';
import { countText } from '../../../../core/protocol/number-text';
import { lockOfCase, pinCounts, type PinMode, type PinsApi } from '../../../../core/protocol/pins';
import { engine } from '../../bridge';
import FindingList from '../../components/FindingList.vue';
import JobStatus from '../../components/JobStatus.vue';
import PagedItems from '../../components/PagedItems.vue';
import { visible } from '../../format';
import { showError } from '../../shell/dialogs';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { saveFile } from '../../stores/saving';
import { useTabStore } from '../../stores/tabs';

const MODES: Record<PinMode, string> = {
  exact: 'No difference',
  'added-only': 'Added only',
  'resources-only': 'Resources only',
};

const run = useRunStore();
const documents = useDocumentStore();
const tabs = useTabStore();

const mode = ref<PinMode>('exact');
const lock = computed(() => lockOfCase(run.casePath ?? ''));
const checked = shallowRef<Awaited<ReturnType<PinsApi['pins']>>>();
const stale = ref(true);
const report = computed(() => checked.value?.report);
const differs = computed(() => report.value?.entries.some(({ status }) => status !== 'same'));
/** As after a save that failed: the report is then of a text that is in no file. */
const isUnsaved = computed(() => lock.value in documents.unsaved);

watchEffect(() => {
  stale.value = true;
  if (!run.current) return;
  // Held as a document, the lock file is watched on disk.
  const held = documents.all.get(lock.value);
  if (!held) return void documents.load(lock.value).catch(showError);
  const texts = held.text === '' ? {} : { [held.path]: held.text };
  let isWanted = true;
  onWatcherCleanup(() => (isWanted = false));
  engine
    .pins({ cases: [run.current.request], lock: held.path, mode: mode.value, texts })
    .then((answer) => isWanted && ([checked.value, stale.value] = [answer, false]))
    .catch(showError);
});

async function update(): Promise<void> {
  documents.setText(lock.value, checked.value?.text ?? '');
  await saveFile(lock.value);
}

const bytes = (count?: number): string => (count === undefined ? '' : countText(count));
</script>

<template>
  <div class="stack">
    <div class="bar">
      <JobStatus label="Pins" :running="false" :stale="stale" :verdict="report?.verdict">
        {{ report?.entries.length ? pinCounts(report) : '' }}
        {{ isUnsaved ? 'The lock file is not saved.' : '' }}
      </JobStatus>
      <select v-model="mode" aria-label="What passes">
        <option v-for="(label, value) in MODES" :key="value" :value="value">{{ label }}</option>
      </select>
      <button
        :disabled="stale || !(differs || isUnsaved)"
        :title="`Write ${visible(fileName(lock))}`"
        @click="update"
      >
        Pin These
      </button>
    </div>
    <div v-if="report" class="body grow">
      <FindingList class="findings" :findings="report.findings" />
      <PagedItems v-slot="{ page }" :items="report.entries">
        <table v-if="page.length > 0" class="figures" aria-label="Entry points">
          <thead>
            <tr>
              <th>Entry point</th>
              <th>Workgroup</th>
              <th title="Bytes of workgroup memory">Shared B</th>
              <th title="Bytes of arrays in private and function memory">Private B</th>
              <th>Bindings</th>
              <th>Status</th>
            </tr>
          </thead>
          <tbody v-for="{ name, pin, file, line, ...entry } in page" :key="name">
            <tr>
              <td class="name" :title="visible(name)">
                <button v-if="file" class="link" @click="tabs.openText({ file, line })">
                  {{ visible(fileName(name.split(' ')[0])) }}
                </button>
                <template v-else>{{ visible(fileName(name.split(' ')[0])) }}</template>
                <span class="muted note">{{
                  visible([...name.split(' ').slice(1), ...(pin.features ?? [])].join(' '))
                }}</span>
              </td>
              <td>{{ pin.workgroupSize?.join('×') }}</td>
              <td>{{ bytes(pin.workgroupBytes) }}</td>
              <td>{{ bytes(pin.privateArrayBytes) }}</td>
              <td :title="pin.bindings?.map(visible).join('\n')">{{ pin.bindings?.length }}</td>
              <td :class="entry.passes ? 'muted' : 'tone-fail'">{{ entry.status }}</td>
            </tr>
            <tr v-if="entry.changes.length + entry.beyondDefaults.length > 0">
              <td class="remarks" colspan="6">
                <p v-for="change in entry.changes" :key="change" class="mono">
                  {{ visible(change) }}
                </p>
                <p v-for="excess in entry.beyondDefaults" :key="excess" class="tone-warn">
                  Would not run in a stock browser: {{ visible(excess) }}.
                </p>
              </td>
            </tr>
          </tbody>
        </table></PagedItems
      >
    </div>
  </div>
</template>

<style scoped>
.bar {
  flex-wrap: wrap;
  padding-block: 4px;
}
.body {
  padding: 6px;
  overflow: auto;
}
.findings {
  padding: 2px 6px 6px;
}
tbody {
  border-bottom: 1px solid var(--line);
}
.name,
.remarks {
  overflow-wrap: anywhere;
  white-space: normal;
}
.name span {
  margin-left: 6px;
}
.figures .remarks {
  padding: 0 6px 5px 18px;
  font-size: 12px;
}
</style>
