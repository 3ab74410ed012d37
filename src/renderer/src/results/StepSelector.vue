<script setup lang="ts">
import { computed } from 'vue';
import { countText } from '../../../core/protocol/number-text';
import { visible } from '../format';
import { useTableStore } from '../stores/table';
import ChoiceStrip from './ChoiceStrip.vue';

const table = useTableStore();

const name = computed(() => visible(table.source.stepName));
const choices = computed(() =>
  [...table.steps].map(([step, indices]) => ({ key: step, text: String(step), indices })),
);
</script>

<template>
  <div class="bar">
    <span class="caption">{{ name }}</span>
    <ChoiceStrip
      class="grow"
      :label="name"
      :choices="choices"
      :chosen="table.step"
      @choose="table.selectStep"
      @move="table.moveStep"
    />
    <span class="muted">{{ countText(table.steps.size) }} in all</span>
  </div>
</template>

<style scoped>
.muted {
  font-size: 12px;
}
</style>
