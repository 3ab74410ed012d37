<script setup lang="ts">
import { computed } from 'vue';
import type { Cursor } from './cursor';

const { cursor } = defineProps<{ cursor: Cursor }>();

const SIDES = { rowAxis: 'Rows', columnAxis: 'Columns' } as const;

const axes = computed(() => cursor.shape.flatMap((size, axis) => (size > 1 ? { axis, size } : [])));
const held = computed(() => {
  const { rowAxis, columnAxis } = cursor.plane;
  return axes.value.filter(({ axis }) => axis !== rowAxis && axis !== columnAxis);
});

const numberIn = (event: Event) => Number((event.target as HTMLInputElement).value);
</script>

<template>
  <template v-if="axes.length > 1">
    <label v-for="(title, side) in SIDES" :key="side" class="inline">
      <span class="muted">{{ title }}</span>
      <select :value="cursor.plane[side]" @change="cursor.setAxis(side, numberIn($event))">
        <option v-for="{ axis, size } in axes" :key="axis" :value="axis">
          axis {{ axis }} ({{ size }})
        </option>
      </select>
    </label>
  </template>
  <div v-if="held.length > 0" class="sliders">
    <label v-for="{ axis, size } in held" :key="axis" class="inline">
      <span class="muted">Axis {{ axis }}</span>
      <input
        class="grow"
        type="range"
        :max="size - 1"
        :value="cursor.index[axis]"
        @input="cursor.setIndex(cursor.index.with(axis, numberIn($event)))"
      />
      <span aria-hidden="true" :style="{ width: `${String(size - 1).length}ch` }">{{
        cursor.index[axis]
      }}</span>
    </label>
  </div>
</template>

<style scoped>
label {
  gap: 5px;
  font-size: 12px;
  white-space: nowrap;
}
select {
  padding: 0 2px;
}
.sliders {
  display: grid;
  flex: 100%;
  grid-template-columns: repeat(auto-fill, minmax(220px, 1fr));
  order: 1;
  gap: 2px 16px;
}
</style>
