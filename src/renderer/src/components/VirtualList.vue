<script setup lang="ts" generic="Item">
import { useElementSize } from '@vueuse/core';
import { computed, ref, useId, useTemplateRef, watch } from 'vue';

const SPARE_ROWS = 6;

const {
  items,
  rowPx = 24,
  maxRows,
  grid,
} = defineProps<{
  items: readonly Item[];
  label: string;
  rowPx?: number;
  /** Makes the list as tall as its rows, up to this many. Otherwise its parent sizes it. */
  maxRows?: number;
  /** The slots hold cells with `role="gridcell"` and, in `header`, `role="columnheader"`. */
  grid?: boolean;
}>();
/** The index of the row that the arrows move. */
const selected = defineModel<number>({ default: -1 });
/** Enter or a click. */
const emit = defineEmits<{ activate: [item: Item, index: number] }>();
const slots = defineSlots<{
  default(props: { item: Item; index: number }): unknown;
  header?(): unknown;
}>();

const id = useId();
const scroller = useTemplateRef<HTMLElement>('scroller');
const headerPx = slots.header ? rowPx : 0;
const { height } = useElementSize(scroller);
const scrolledPx = ref(0);
const readScroll = () => (scrolledPx.value = scroller.value?.scrollTop ?? 0);

/** All rows have one height, so nothing here takes longer for a longer list. */
const drawn = computed(() => {
  const fitting = Math.ceil(height.value / rowPx);
  const top = Math.min(Math.floor(scrolledPx.value / rowPx), items.length - fitting);
  const first = Math.max(top - SPARE_ROWS, 0);
  const end = Math.min(Math.max(top, 0) + fitting + SPARE_ROWS, items.length);
  return Array.from({ length: end - first }, (_, offset) => first + offset);
});
const activeId = computed(() =>
  drawn.value.includes(selected.value) ? `${id}-${selected.value}` : undefined,
);

watch(
  [selected, () => height.value > 0],
  ([index, isShown]) => {
    if (index < 0 || !isShown || !scroller.value) return;
    const { scrollTop, clientHeight } = scroller.value;
    const least = headerPx + (index + 1) * rowPx - clientHeight;
    const most = index * rowPx;
    const nearest = Math.min(Math.max(scrollTop, least), most);
    // After a jump, the rows on both sides are news.
    const isJump = Math.abs(nearest - scrollTop) > clientHeight;
    scroller.value.scrollTop = isJump ? (least + most) / 2 : nearest;
    readScroll();
  },
  { flush: 'post', immediate: true },
);

function activate(index: number): void {
  selected.value = index;
  emit('activate', items[index], index);
}

function onKey(event: KeyboardEvent): void {
  if (items.length === 0 || event.ctrlKey || event.metaKey || event.altKey) return;
  const page = Math.floor((scroller.value?.clientHeight ?? 0) / rowPx) - 1;
  const moves: Partial<Record<string, number>> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: page,
    PageUp: -page,
    End: Infinity,
    Home: -Infinity,
  };
  const move = moves[event.key];
  if (move !== undefined)
    selected.value = Math.max(0, Math.min(items.length - 1, selected.value + move));
  else if (event.key === 'Enter' && selected.value in items) activate(selected.value);
  else return;
  event.preventDefault();
}

defineExpose({ onKey, activeId, id });
</script>

<template>
  <div
    :id="id"
    ref="scroller"
    class="list"
    tabindex="0"
    :role="grid ? 'grid' : 'listbox'"
    :aria-label="label"
    :aria-rowcount="grid ? items.length + 1 : undefined"
    :aria-activedescendant="activeId"
    :style="{
      '--row': `${rowPx}px`,
      height: maxRows && `${Math.min(items.length, maxRows) * rowPx + headerPx}px`,
    }"
    @keydown.self="onKey"
    @scroll.passive="readScroll"
  >
    <div class="rows" :style="{ height: `${items.length * rowPx + headerPx}px` }">
      <div v-if="slots.header" class="row header" role="row"><slot name="header" /></div>
      <div :style="{ height: `${(drawn.at(0) ?? 0) * rowPx}px` }" />
      <div
        v-for="index in drawn"
        :id="`${id}-${index}`"
        :key="index"
        class="row"
        :role="grid ? 'row' : 'option'"
        :aria-rowindex="grid ? index + 2 : undefined"
        :aria-selected="index === selected"
        @click="activate(index)"
      >
        <slot :item="items[index]" :index="index" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.list {
  overflow: auto;
  overflow-anchor: none;
  user-select: none;
}
[role='grid'] > .rows {
  min-width: min-content;
}
.row {
  display: flex;
  align-items: center;
  gap: 6px;
  box-sizing: border-box;
  height: var(--row);
  padding: 0 10px;
  white-space: nowrap;
}
.row:not(.header):hover {
  background: var(--hover);
}
.row.row[aria-selected='true'] {
  background: var(--selection);
}
.list:focus-visible:has([aria-selected='true']) {
  outline: none;
}
.list:focus-visible [aria-selected='true'] {
  outline: 1.5px solid var(--accent);
  outline-offset: -1.5px;
}
.header {
  position: sticky;
  z-index: 1;
  top: 0;
  border-bottom: 1px solid var(--line);
  background: var(--surface);
  color: var(--muted);
  font-size: 12px;
}
</style>
