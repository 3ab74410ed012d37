<script setup lang="ts">
import type { CapturePreview, TensorStats } from '../../../../core/protocol/capture';
import { countText, indexText } from '../../../../core/protocol/number-text';
import { brief, visible } from '../../format';
import { nonFiniteCount } from './inspection';

defineProps<{ preview: CapturePreview }>();

const rangeOf = ({ min, max }: TensorStats) =>
  min === null || max === null ? '–' : `${brief(min)} to ${brief(max)}`;
const shorter = (text: string) => (text.includes('e') ? brief(Number(text)) : text);
</script>

<template>
  <table class="figures" aria-label="Preview">
    <thead>
      <tr>
        <th>Tensor</th>
        <th>First values</th>
        <th title="Of the first 16,384 values">Range at the start</th>
        <th title="Among the first 16,384 values">NaN, Inf</th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ name, dtype, shape, firstValues, stats } in preview.tensors" :key="name">
        <td>
          {{ visible(name) }} <span class="muted mono">{{ dtype }}{{ indexText(shape) }}</span>
        </td>
        <td class="mono">{{ firstValues.map(shorter).join(', ') }}</td>
        <td>{{ rangeOf(stats) }}</td>
        <td :class="{ 'tone-fail': nonFiniteCount(stats) > 0 }">
          {{ countText(nonFiniteCount(stats)) }}
        </td>
      </tr>
    </tbody>
  </table>
  <p v-for="note in preview.notes" :key="note" class="muted">{{ visible(note) }}</p>
</template>

<style scoped>
table.figures :is(th, td):nth-child(2) {
  text-align: left;
}
</style>
