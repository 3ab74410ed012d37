<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue';
import { DTYPE_NAMES } from '../../../../core/dtypes';
import { fileName } from '../../../../core/errors';
import { layoutBeside } from '../../../../core/formats/layout-path';
import { parseRawFormat } from '../../../../core/formats/raw';
import type { CaptureAddress } from '../../../../core/protocol/capture';
import { desktop, engine } from '../../bridge';
import FormField from '../../components/FormField.vue';
import ModalDialog from '../../components/ModalDialog.vue';
import { useQuery } from '../../components/use-query';
import { visible } from '../../format';
import { showError } from '../../shell/dialogs';
import { notify } from '../../shell/notices';
import FileHead from './FileHead.vue';
import LayoutPreview from './LayoutPreview.vue';
import { layoutText } from './layouts';
import { useInspectorStore } from './store';

const FILTERS = [{ name: 'Layouts', extensions: ['yaml', 'yml'] }];

const { capture } = defineProps<{ capture: CaptureAddress }>();
const { path, raw, layout, remote } = capture;

const store = useInspectorStore();
const namedType = DTYPE_NAMES.find((name) =>
  fileName(path).toLowerCase().split(/[.-]/).includes(name),
);
const form = reactive({
  dtype: raw?.dtype ?? namedType ?? 'f32',
  shape: raw?.shape?.join(', ') ?? '',
  offset: String(raw?.offset ?? ''),
});
const isText = ref(layout !== undefined);
const text = ref(typeof layout === 'object' ? layout.text : '');

const head = useQuery(() => engine.fileHead({ path, remote }));
const preview = useQuery(async () => {
  const address: CaptureAddress = isText.value
    ? { path, remote, layout: { text: text.value } }
    : { path, remote, raw: parseRawFormat(form.dtype, form.shape, form.offset) };
  return { address, ...(await engine.previewCapture(address)) };
});
const fitting = computed(() => (preview.pending ? undefined : preview.value));

const formAsText = () =>
  layoutText(
    path,
    preview.value?.tensors.at(0) ?? { dtype: form.dtype, shape: [1] },
    preview.value?.address.raw?.offset,
  );
watch(isText, () => (text.value ||= formAsText()), { flush: 'sync' });

async function read(file: string): Promise<void> {
  text.value = (await desktop.readText(file)).text ?? '';
  isText.value = true;
}
if (typeof layout === 'string') read(layout).catch(showError);

async function load(): Promise<void> {
  const [file] = await desktop.pickPaths({
    title: 'Load a Layout',
    pick: 'file',
    filters: FILTERS,
  });
  if (file) await read(file);
}

async function save(): Promise<void> {
  const contents = isText.value ? text.value : formAsText();
  const name = layoutBeside(remote ? fileName(path) : path);
  const file = await desktop.exportFile({ name, contents, filters: FILTERS });
  if (file === null) return;
  notify(`Saved ${fileName(file)}`);
  store.answerLayout({ path, remote, layout: file });
}

/** Enter may come before the preview of the last key has. */
function open(): void {
  const accept = () => fitting.value && store.answerLayout(fitting.value.address);
  if (preview.pending) watch(() => preview.pending, accept, { once: true });
  else accept();
}
</script>

<template>
  <ModalDialog
    :title="`How is ${visible(fileName(path))} laid out?`"
    :width-px="780"
    @close="store.answerLayout()"
  >
    <FileHead v-if="head.value" v-bind="head.value" />
    <form id="raw-layout" class="stack" @submit.prevent="open">
      <div class="inline kinds" role="radiogroup" aria-label="Kind of layout">
        <label class="inline"
          ><input v-model="isText" type="radio" name="kind" :value="false" /> One tensor</label
        >
        <label class="inline"
          ><input v-model="isText" type="radio" name="kind" :value="true" /> A header and
          tensors</label
        >
      </div>
      <textarea
        v-if="isText"
        v-model="text"
        class="mono"
        rows="8"
        aria-label="Layout"
        spellcheck="false"
        @keydown.enter.ctrl="open"
        @keydown.enter.meta="open"
      />
      <div v-else class="fields">
        <FormField label="Type">
          <select v-model="form.dtype">
            <option v-for="name in DTYPE_NAMES" :key="name">{{ name }}</option>
          </select>
        </FormField>
        <FormField label="Shape, slowest axis first">
          <input
            v-model="form.shape"
            placeholder="e.g. -1, 4096, where -1 takes the rest"
            spellcheck="false"
          />
        </FormField>
        <FormField label="Bytes to skip">
          <input v-model="form.offset" placeholder="0" spellcheck="false" />
        </FormField>
      </div>
    </form>
    <div
      class="preview"
      tabindex="0"
      role="status"
      aria-label="Result of this layout"
      :aria-busy="preview.pending"
    >
      <LayoutPreview v-if="preview.value" :preview="preview.value" />
      <p v-for="{ message, line } in preview.findings" :key="message" class="tone-fail">
        {{ line ? `Line ${line}: ` : '' }}{{ visible(message) }}
      </p>
    </div>
    <template #actions>
      <button @click="load().catch(showError)">Load Layout…</button>
      <span class="grow" />
      <button @click="store.answerLayout()">Cancel</button>
      <button :disabled="!fitting" @click="save().catch(showError)">Save Layout and Open…</button>
      <button class="primary" form="raw-layout" :disabled="!preview.value && !preview.pending">
        Open
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
form {
  flex: none;
  gap: 8px;
}
.kinds {
  gap: 16px;
}
.fields {
  display: grid;
  grid-template-columns: 110px 1fr 130px;
  gap: 8px;
}
textarea {
  padding: 6px 8px;
  resize: vertical;
  white-space: pre;
}
.preview {
  min-height: 72px;
  overflow: auto;
}
</style>
