<script setup lang="ts">
import { FileCode, FilePlus } from '@lucide/vue';
import { computed, nextTick, ref, useTemplateRef, watch } from 'vue';
import { fileName } from '../../../../core/errors';
import type { FormField } from '../../../../core/protocol/authoring';
import { desktop, engine } from '../../bridge';
import CommandButton from '../../components/CommandButton.vue';
import FindingList from '../../components/FindingList.vue';
import { useQuery } from '../../components/use-query';
import { visible } from '../../format';
import { showError } from '../../shell/dialogs';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';
import FieldRow from './FieldRow.vue';
import { TAB, useFormStore } from './store';

const SECTIONS: FormField['section'][] = ['Kernel', 'Tensors', 'Values', 'Dispatch', 'Switches'];

const store = useFormStore();
const run = useRunStore();
const tabs = useTabStore();
const documents = useDocumentStore();
const root = useTemplateRef<HTMLElement>('root');

// It follows the last run too, which stands for whatever has changed on disk.
const form = useQuery(() =>
  tabs.activeId === TAB && run.last ? engine.caseForm(store.request()) : undefined,
);
const fields = computed(() => form.value?.fields ?? []);
const inState = (state: FormField['state']) =>
  fields.value.filter((field) => field.state === state);

const keyOf = ({ path }: FormField): string => JSON.stringify(path);
/** The fields that were missing stay at the top once they are filled in, so that nothing jumps. */
const asked = ref(new Set<string>());
watch(
  () => JSON.stringify([store.offered.case, store.offered.stage, store.offered.pass]),
  () => asked.value.clear(),
);
watch(fields, async () => {
  const isFirst = asked.value.size === 0;
  for (const field of inState('missing')) asked.value.add(keyOf(field));
  await nextTick();
  if (isFirst) root.value?.querySelector<HTMLElement>('.missing :is(input, select)')?.focus();
});

const sections = computed(() => {
  const [open, rest] = [true, false].map((isAsked) =>
    fields.value.filter((field) => asked.value.has(keyOf(field)) === isAsked),
  );
  return [
    { title: 'To fill in', fields: open },
    ...SECTIONS.map((title) => ({
      title,
      fields: rest.filter(({ section }) => section === title),
    })),
  ].filter((section) => section.fields.length > 0);
});

const kernelIndex = computed({
  get: () =>
    form.value?.kernels.findIndex(
      ({ stage, pass }) => stage === store.offered.stage && pass === store.offered.pass,
    ),
  set(index = 0) {
    const { stage = 0, pass = 0 } = form.value?.kernels[index] ?? {};
    store.show({ stage, pass });
  },
});

async function addDumps(): Promise<void> {
  await store.edit({ dumps: await desktop.pickPaths({ title: 'Dumps', pick: 'files' }) });
}

const confirmAll = () => store.edit({ values: inState('guess').map(({ path }) => ({ path })) });
</script>

<template>
  <div class="stack" :aria-busy="form.pending">
    <div class="bar">
      <strong class="ellipsis">{{ visible(fileName(run.casePath ?? '')) }}</strong>
      <select v-if="(form.value?.kernels.length ?? 0) > 1" v-model="kernelIndex" aria-label="Stage">
        <option v-for="({ label }, index) in form.value?.kernels" :key="index" :value="index">
          {{ visible(label) }}
        </option>
      </select>
      <span class="grow" />
      <button class="quiet" @click="addDumps().catch(showError)">
        <FilePlus aria-hidden="true" /> Add Dumps…
      </button>
      <CommandButton command="case.form" class="quiet"
        ><FileCode aria-hidden="true" /> YAML</CommandButton
      >
      <CommandButton v-if="(run.casePath ?? '') in documents.unsaved" command="file.save" />
    </div>
    <form v-if="form.value" ref="root" class="grow" aria-label="Case form" @submit.prevent>
      <p class="inline summary">
        <span role="status" aria-label="What is open" class="inline grow">
          <span v-if="inState('missing').length > 0" class="tone-fail">
            {{ inState('missing').length }} missing
          </span>
          <span v-else class="muted">Nothing is missing.</span>
          <span v-if="inState('guess').length > 0" class="tone-warn">
            {{ inState('guess').length }} guessed
          </span>
        </span>
        <button
          v-if="inState('guess').length > 1"
          type="button"
          class="link"
          @click="confirmAll().catch(showError)"
        >
          Confirm all guesses
        </button>
      </p>
      <p v-if="form.value.unusedDumps.length > 0" class="unused muted ellipsis">
        Bound to nothing: {{ visible(form.value.unusedDumps.slice(0, 20).join(', ')) }}
      </p>
      <section v-for="{ title, fields: own } in sections" :key="title" :aria-label="title">
        <h2 class="caption">{{ title }}</h2>
        <div :class="{ switches: title === 'Switches' }">
          <FieldRow v-for="field in own" :key="keyOf(field)" :field="field" />
        </div>
      </section>
    </form>
    <div v-else-if="form.findings.length > 0" class="empty">
      <p>The form returns once this is mended.</p>
      <FindingList :findings="form.findings" />
    </div>
  </div>
</template>

<style scoped>
.bar {
  gap: 4px;
  padding-right: 4px;
}
form {
  padding: 0 12px 16px;
  overflow: auto;
}
.summary {
  height: 32px;
}
h2 {
  padding: 10px 0 4px;
}
.switches {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
  column-gap: 12px;
}
</style>
