<script setup lang="ts">
import { computed, shallowRef, watch } from 'vue';
import type { TensorAddress, TensorStats, ValueTile } from '../../../../core/protocol/capture';
import { engine } from '../../bridge';
import HeatMap from '../../components/heat-map/HeatMap.vue';
import type { Area, Cell, ColorScale, TileRequest } from '../../components/heat-map/types';
import type { Cursor } from './cursor';

/** Up to this many non-finite pixels are outlined. More than that show by themselves. */
const MAX_MARKS = 16;
const MAX_DECADES = 12;

const { address, cursor, stats, lane, smallest } = defineProps<{
  address: TensorAddress;
  cursor: Cursor;
  stats: TensorStats;
  lane: string;
  /** Set to colour by magnitude, on a logarithmic scale from here up. */
  smallest?: number;
}>();

const emit = defineEmits<{ answered: [address: TensorAddress] }>();

const shown = shallowRef<{ source: unknown; tile?: ValueTile }>();
const isByMagnitude = computed(() => smallest !== undefined);

const source = computed(() => {
  const [tensor, plane, byMagnitude] = [address, cursor.plane, isByMagnitude.value];
  const ask = async (request: TileRequest): Promise<ValueTile> => {
    let tile: ValueTile | undefined;
    try {
      tile = await engine.valueTile(tensor, plane, request, lane);
      return byMagnitude ? { ...tile, values: tile.values.map(Math.abs) } : tile;
    } finally {
      shown.value = { source: ask, tile };
      emit('answered', tensor);
    }
  };
  return ask;
});
const isLoading = computed(() => shown.value?.source !== source.value);
const tile = computed(() => (isLoading.value ? undefined : shown.value?.tile));

// The map asks for one tile at a time, so a long read of the last tensor would hold up this one.
watch(
  () => address,
  () => engine.stop(lane),
  { flush: 'sync' },
);

const scale = computed((): ColorScale => {
  const [min, max] = [stats.min ?? 0, stats.max ?? 0];
  const peak = Math.max(-min, max);
  if (smallest !== undefined) {
    const floor = Math.max(smallest, peak / 10 ** MAX_DECADES);
    return {
      min: floor,
      max: peak,
      log: true,
      classes: [{ label: '|value|', ramp: 'sequential' }],
    };
  }
  return min < 0 && max > 0
    ? { min: -peak, max: peak, classes: [{ label: 'value', ramp: 'diverging' }] }
    : { min, max, classes: [{ label: 'value', ramp: 'sequential' }] };
});

const cellAt = (place: number): Cell => ({
  row: Math.floor(place / cursor.columns),
  column: place % cursor.columns,
});

const marks = computed((): Area[] => {
  const { values, places } = tile.value ?? {};
  const found = places?.filter((_, pixel) => !Number.isFinite(values?.[pixel])) ?? [];
  if (found.length > MAX_MARKS) return [];
  return Array.from(found, cellAt).map(({ row, column }) => ({
    rows: [row, row + 1],
    columns: [column, column + 1],
  }));
});

/** Zoomed out, a pixel is hard to hit, so a click takes the most extreme cell around it. */
function pick({ rows, columns }: Area): void {
  const isNear = (at: number, [start, end]: number[]) => {
    const reach = end - start > 1 ? end - start : 0;
    return at >= start - reach && at < end + reach;
  };
  let best: { cell: Cell; distance: number } | undefined;
  for (const [pixel, place] of tile.value?.places.entries() ?? []) {
    const cell = cellAt(place);
    if (!isNear(cell.row, rows) || !isNear(cell.column, columns)) continue;
    const distance = Math.abs((tile.value?.values[pixel] ?? 0) - (stats.mean ?? 0));
    if (!best || Number.isNaN(distance) || distance > best.distance) best = { cell, distance };
  }
  if (best) cursor.moveToCell(best.cell);
}
</script>

<template>
  <HeatMap
    label="Heat map of values"
    :aria-busy="isLoading"
    :rows="cursor.rows"
    :columns="cursor.columns"
    :tile="source"
    :scale="scale"
    :marks="marks"
    :model-value="cursor.cell"
    @update:model-value="$event && cursor.moveToCell($event)"
    @pick="pick"
  />
</template>
