<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue';
import { DTYPES, type Dtype } from '../../../../core/dtypes';
import type { ListedTensor, TensorAddress } from '../../../../core/protocol/capture';
import { countText, indexText, valueText } from '../../../../core/protocol/number-text';
import { elementCount } from '../../../../core/tensor/tensor';
import { desktop, engine } from '../../bridge';
import FindingList from '../../components/FindingList.vue';
import SplitPanes from '../../components/SplitPanes.vue';
import { useQuery } from '../../components/use-query';
import { brief, visible } from '../../format';
import { notify } from '../../shell/notices';
import { kept } from '../../shell/session';
import CellFacts from './CellFacts.vue';
import { useCursor } from './cursor';
import { wasStopped, type Inspection } from './inspection';
import PlaneControls from './PlaneControls.vue';
import ValueGrid from './ValueGrid.vue';
import ValueHistogram from './ValueHistogram.vue';
import ValueMap from './ValueMap.vue';

const QUICK_ELEMENTS = 2 ** 22;

const { inspection, tensor } = defineProps<{ inspection: Inspection; tensor: ListedTensor }>();

const byMagnitude = kept('inspector.byMagnitude', false);
const cursor = useCursor(() => tensor.shape);
/** New whenever the tensor is, even after a reload that changes nothing but its values. */
const address = computed(() => ({
  capture: inspection.capture,
  tensor: inspection.tensors.indexOf(tensor),
}));

const listedStats = computed(() => inspection.stats.at(address.value.tensor));
const needsOwnStats = computed(() => {
  const isNextInList = inspection.isScanning && inspection.stats.length === address.value.tensor;
  return !listedStats.value && !isNextInList && !inspection.isStopped;
});
const ownStats = useQuery(() => {
  const of = address.value;
  if (!needsOwnStats.value) return undefined;
  return engine.tensorStats(of, inspection.lanes.stats).then((figures) => ({ of, figures }));
});
watch(
  () => wasStopped(ownStats.findings),
  (isStopped) => isStopped && inspection.stop(),
);
const stats = computed(
  () =>
    listedStats.value ??
    (ownStats.value?.of === address.value ? ownStats.value.figures : undefined),
);
const isReadable = computed(() => stats.value !== undefined && !inspection.isStopped);

const mapped = shallowRef<TensorAddress>();
/** A long read for the histogram would hold up the one for the map. */
const isHistogramDue = computed(
  () => elementCount(tensor.shape) <= QUICK_ELEMENTS || mapped.value === address.value,
);
const histogram = useQuery(() =>
  isReadable.value && isHistogramDue.value
    ? engine.valueHistogram(address.value, inspection.lanes.histogram)
    : undefined,
);
const detail = useQuery(() => engine.cellDetail(address.value, cursor.flat));

// The cursor starts on the first NaN, unless the user has moved it while the tensor was read.
watch(
  () => inspection.selection,
  ({ flat }, _, onCleanup) => {
    const start = cursor.flat;
    const trouble = () => flat ?? stats.value?.firstNan ?? stats.value?.firstNonFinite;
    const follow = (at?: number | null) =>
      typeof at === 'number' && cursor.flat === start && cursor.moveTo(at);
    onCleanup(watch(trouble, follow, { immediate: true }));
  },
  { immediate: true, flush: 'post' },
);

const figures = computed(() => {
  if (!stats.value) return [];
  const { min, max, minAt, maxAt, mean, zeros, nan, infinite, firstNan, firstNonFinite } =
    stats.value;
  const figure = (name: string, value: number | null, at: number | null = null) =>
    value === null ? [] : { name, text: brief(value), title: valueText(value), at, isBad: false };
  const count = (name: string, value: number, at: number | null) =>
    value === 0 ? [] : { name, text: countText(value), title: '', at, isBad: name !== 'zeros' };
  return [
    figure('min', min, minAt),
    figure('max', max, maxAt),
    figure('mean', mean),
    count('zeros', zeros, null),
    count('NaN', nan, firstNan),
    count('Inf', infinite, firstNonFinite === firstNan ? null : firstNonFinite),
  ].flat();
});

const digits = computed(() => {
  const traits = DTYPES[tensor.dtype as Dtype];
  if (traits.kind !== 'int') return traits.blockBytes === 8 ? 12 : 11;
  const { min = traits.min, max = traits.max } = stats.value ?? {};
  return Math.max(String(min).length, String(max).length, 3);
});

async function copy(): Promise<void> {
  if (!detail.value) return;
  await desktop.copyText(detail.value.text);
  notify(`Copied ${detail.value.text}`);
}
</script>

<template>
  <section class="tensor stack" aria-label="Selected tensor">
    <header class="stack">
      <h2 class="inline">
        <span class="ellipsis" :title="visible(tensor.name)">{{ visible(tensor.name) }}</span>
        <span class="type muted mono">{{ tensor.dtype }}{{ indexText(tensor.shape) }}</span>
      </h2>
      <p class="figures inline" role="group" aria-label="Figures">
        <span v-for="{ name, text, title, at, isBad } in figures" :key="name" :title="title">
          <span :class="isBad ? 'tone-fail' : 'muted'">{{ name }}</span>{{ ' ' }}
          <button
            v-if="at !== null"
            class="link"
            :aria-label="`Go to ${name} ${text}`"
            @click="cursor.moveTo(at)"
          >
            {{ text }}
          </button>
          <template v-else>{{ text }}</template>
        </span>
      </p>
    </header>
    <SplitPanes label="Heat map height" direction="vertical" :first-percent="62">
      <template #first>
        <div class="controls inline">
          <PlaneControls :cursor="cursor" />
          <label class="inline"><input v-model="byMagnitude" type="checkbox" /> By magnitude</label>
        </div>
        <div v-if="stats && isReadable" class="charts stack grow">
          <ValueMap
            class="map grow"
            :address="address"
            :cursor="cursor"
            :stats="stats"
            :lane="inspection.lanes.map"
            :smallest="byMagnitude ? histogram.value?.byMagnitude.at(0)?.from : undefined"
            @answered="mapped = $event"
          />
          <ValueHistogram
            class="histogram"
            :label="byMagnitude ? 'Histogram of magnitudes' : 'Histogram of values'"
            :aria-busy="histogram.pending"
            :bins="histogram.value?.[byMagnitude ? 'byMagnitude' : 'byValue'] ?? []"
          />
        </div>
        <div
          v-else-if="!inspection.isStopped && !ownStats.pending && ownStats.findings.length > 0"
          class="empty"
        >
          <FindingList :findings="ownStats.findings" />
        </div>
        <div v-else class="empty">
          <p>
            {{
              inspection.isStopped
                ? 'Stopped. The values below can still be browsed.'
                : 'Reading the whole tensor…'
            }}
          </p>
          <button
            @click="
              inspection.isStopped
                ? inspection.select(address.tensor, cursor.flat)
                : inspection.stop()
            "
          >
            {{ inspection.isStopped ? 'Read This Tensor' : 'Stop' }}
          </button>
        </div>
      </template>
      <template #second>
        <div class="cells grow">
          <ValueGrid
            class="grow"
            :address="address"
            :cursor="cursor"
            :digits="digits"
            @copy="copy"
          />
          <CellFacts
            class="facts"
            :cursor="cursor"
            :detail="detail.value"
            :path="inspection.capture.path"
            @copy="copy"
          />
        </div>
      </template>
    </SplitPanes>
  </section>
</template>

<style scoped>
header {
  flex: none;
  gap: 2px;
  padding: 7px 10px;
  border-bottom: 1px solid var(--line);
}
h2 {
  align-items: baseline;
}
.type {
  flex: none;
  font-weight: 400;
}
.figures {
  flex-wrap: wrap;
  gap: 0 14px;
  min-height: 1lh;
}
.controls {
  flex: none;
  flex-wrap: wrap;
  gap: 4px 12px;
  min-height: var(--row);
  padding: 6px 10px 2px;
}
.controls > label {
  margin-left: auto;
  gap: 5px;
  font-size: 12px;
}
.charts {
  gap: 4px;
  padding: 0 6px 6px;
}
.histogram {
  flex: 0 1 96px;
}
/* What is still of the last tensor fades, but only where the wait is long enough to notice. */
.charts > [aria-busy='true'] {
  opacity: 0.1;
  transition: opacity 0.1s 0.2s;
}
.cells {
  display: flex;
}
.facts {
  flex: 0 0 236px;
  padding: 6px 10px;
  border-left: 1px solid var(--line);
}
</style>
