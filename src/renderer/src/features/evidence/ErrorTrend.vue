<script setup lang="ts">
import { visible } from '../../format';
import ErrorChart from '../../results/ErrorChart.vue';
import { useTableStore } from '../../stores/table';

const table = useTableStore();
</script>

<template>
  <figure class="stack">
    <figcaption class="caption ellipsis">
      Rel. L1 by stage
      <template v-if="table.steps.size > 1">and {{ visible(table.source.stepName) }}</template>
    </figcaption>
    <ErrorChart class="grow" label="Error by stage and step, against the limit" />
  </figure>
</template>
