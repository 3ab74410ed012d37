<script setup lang="ts">
import { computed, onUnmounted, watch } from 'vue';
import type { CaptureAddress } from '../../../../core/protocol/capture';
import { elementCount } from '../../../../core/tensor/tensor';
import CommandButton from '../../components/CommandButton.vue';
import FindingList from '../../components/FindingList.vue';
import OwnTask from '../../components/OwnTask.vue';
import SplitPanes from '../../components/SplitPanes.vue';
import { visible } from '../../format';
import CaptureSummary from './CaptureSummary.vue';
import { useInspection } from './inspection';
import { useInspectorStore } from './store';
import TensorTree from './TensorTree.vue';
import TensorView from './TensorView.vue';

const { id, capture } = defineProps<{ id: string; capture: CaptureAddress }>();

const store = useInspectorStore();
const inspection = useInspection(id, () => capture);
const tensor = computed(() => inspection.tensors.at(inspection.selection.tensor));
const isSingle = computed(() => inspection.tensors.length === 1);

store.byTab.set(id, inspection);
onUnmounted(() => store.byTab.delete(id));
watch(() => capture, inspection.load, { immediate: true });
</script>

<template>
  <div class="stack">
    <CaptureSummary v-if="isSingle" :inspection="inspection" />
    <SplitPanes
      v-if="inspection.outline"
      label="Tensor list width"
      direction="horizontal"
      :first-percent="44"
      :hide="isSingle ? 'first' : undefined"
    >
      <template v-if="!isSingle" #first>
        <CaptureSummary :inspection="inspection" />
        <OwnTask><TensorTree class="grow" :inspection="inspection" /></OwnTask>
      </template>
      <template #second>
        <div v-if="!tensor" class="empty">This capture holds no tensors.</div>
        <div v-else-if="tensor.unsupported" class="empty">
          <p>{{ visible(tensor.name) }} cannot be read: {{ visible(tensor.unsupported) }}</p>
          <CommandButton v-if="inspection.takesLayout" command="capture.layout" />
        </div>
        <div v-else-if="elementCount(tensor.shape) === 0" class="empty">
          {{ visible(tensor.name) }} holds no values.
        </div>
        <OwnTask v-else>
          <TensorView class="grow" :inspection="inspection" :tensor="tensor" />
        </OwnTask>
      </template>
    </SplitPanes>
    <div v-else-if="inspection.findings.length > 0" class="empty">
      <FindingList :findings="inspection.findings" />
      <p class="inline">
        <CommandButton command="capture.reload" />
        <CommandButton command="capture.layout" />
      </p>
    </div>
    <div v-else class="empty" aria-busy="true">Opening…</div>
  </div>
</template>
