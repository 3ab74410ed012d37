<script setup lang="ts">
import { computed } from 'vue';
import { unravel } from '../../../../core/compare/shapes';
import { countOf, countText, indexText } from '../../../../core/protocol/number-text';
import CommandButton from '../../components/CommandButton.vue';
import FindingList from '../../components/FindingList.vue';
import { visible } from '../../format';
import type { Inspection } from './inspection';

const { inspection } = defineProps<{ inspection: Inspection }>();

const about = computed(() => {
  const { format, tensors, order } = inspection.outline ?? { format: '', tensors: 0 };
  const inOrder = order === 'recorded' ? 'in recorded order' : 'in natural order of names';
  return `${format}, ${countOf(tensors, 'tensor')} ${tensors > 1 ? inOrder : ''}`;
});

const landmarks = computed(() => {
  const { nonFinite, firstWithNan, stats, tensors } = inspection;
  const first = nonFinite.at(0);
  const found = [
    { kind: 'Inf', tensor: first, flat: stats[first ?? -1]?.firstNonFinite },
    { kind: 'NaN', tensor: firstWithNan, flat: stats[firstWithNan ?? -1]?.firstNan },
  ];
  const isNanFirst = first === firstWithNan && found[0].flat === found[1].flat;
  return found.slice(isNanFirst ? 1 : 0).flatMap(({ kind, tensor, flat }) => {
    if (tensor === undefined) return [];
    const { name, shape } = tensors[tensor];
    return { kind, tensor, flat, name: visible(name), at: indexText(unravel(flat ?? 0, shape)) };
  });
});

const isComplete = computed(() => inspection.stats.length === inspection.tensors.length);
const unreadable = computed(
  () => inspection.tensors.filter(({ unsupported }) => unsupported).length,
);
</script>

<template>
  <div class="summary stack">
    <div class="inline">
      <span class="muted grow ellipsis">{{ about }}</span>
      <CommandButton v-if="inspection.takesLayout" command="capture.layout" />
    </div>
    <div class="stack" role="status" aria-label="Non-finite values">
      <p v-for="{ kind, tensor, flat, name, at } in landmarks" :key="kind" class="inline">
        <strong class="tone-fail">First {{ kind }}</strong>
        <button class="link" @click="inspection.select(tensor, flat)">
          <span class="ellipsis">{{ name }}</span>
        </button>
        <span class="muted">at {{ at }}</span>
      </p>
      <p v-if="isComplete && landmarks.length === 0">
        No NaN or Inf{{ unreadable > 0 ? ` in what could be read` : '' }}.
      </p>
      <p v-if="unreadable > 0" class="tone-warn">
        {{ countOf(unreadable, 'tensor') }} cannot be read.
      </p>
    </div>
    <p v-if="!isComplete" class="inline">
      <span class="muted">
        Read {{ countText(inspection.stats.length) }} of
        {{ countOf(inspection.tensors.length, 'tensor') }}
      </span>
      <progress
        v-if="inspection.isScanning"
        aria-label="Tensors read"
        :value="inspection.stats.length"
        :max="inspection.tensors.length"
      />
      <button class="link" @click="inspection.isScanning ? inspection.stop() : inspection.scan()">
        {{ inspection.isScanning ? 'Stop' : 'Read all, to find NaN and Inf' }}
      </button>
    </p>
    <FindingList :findings="inspection.findings" />
    <p v-for="note in inspection.outline?.notes" :key="note" class="muted note">
      {{ visible(note) }}
    </p>
  </div>
</template>

<style scoped>
.summary {
  flex: none;
  gap: 2px;
  box-sizing: border-box;
  max-height: 35%;
  padding: 7px 10px;
  overflow: auto;
  border-bottom: 1px solid var(--line);
}
.summary > * {
  flex: none;
}
.inline {
  white-space: nowrap;
}
strong {
  font-weight: 600;
}
.link {
  flex: 0 1 auto;
  min-width: 0;
}
progress {
  width: 90px;
  height: 10px;
  accent-color: var(--accent);
}
</style>
