<script setup lang="ts">
import type { CaseOutline } from '../../../../core/protocol/run';
import VirtualList from '../../components/VirtualList.vue';
import { visible } from '../../format';
import { notify } from '../../shell/notices';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';

type Tensor = CaseOutline['tensors'][number];

const run = useRunStore();
const table = useTableStore();

const typeOf = ({ dtype, shape }: Tensor) => `${dtype}[${shape.join(', ')}]`;

function show(tensor: Tensor): void {
  const row = table.steps
    .get(table.step)
    ?.find((index) => table.rows[index].tensor === tensor.name);
  if (row !== undefined) table.select(row);
  notify(`${tensor.name}: ${typeOf(tensor)}${tensor.file ? `, from ${tensor.file}` : ''}`);
}
</script>

<template>
  <VirtualList
    v-slot="{ item }"
    label="Tensors"
    :items="run.outline?.tensors ?? []"
    :row-px="22"
    :max-rows="24"
    @activate="show"
  >
    <span class="name ellipsis" :title="visible(item.name)">{{ visible(item.name) }}</span>
    <span class="type muted grow ellipsis" :title="typeOf(item)">{{ typeOf(item) }}</span>
  </VirtualList>
</template>

<style scoped>
.name {
  max-width: 65%;
}
.type {
  font-size: 11px;
  text-align: right;
}
</style>
