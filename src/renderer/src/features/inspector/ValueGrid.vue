<script setup lang="ts">
import { computed, useId, useTemplateRef, watch } from 'vue';
import type { PlaneArea, TensorAddress } from '../../../../core/protocol/capture';
import { engine } from '../../bridge';
import FindingList from '../../components/FindingList.vue';
import { useQuery } from '../../components/use-query';
import type { Cursor } from './cursor';
import { useGridWindow, type Pair } from './grid-window';

const ROW_PX = 22;
const DIGIT_PX = 7.2;
const PADDING_PX = 12;
/** Those from which an index is easily worked out. */
const FOLD_WIDTHS = [2, 4, 5, 8, 10, 16, 20, 32];

const { address, cursor, digits } = defineProps<{
  address: TensorAddress;
  cursor: Cursor;
  /** The longest text of a value. */
  digits: number;
}>();
const emit = defineEmits<{ copy: [] }>();

const id = useId();
const pxOf = (characters: number) => Math.ceil(characters * DIGIT_PX + PADDING_PX);
/** A single line is folded to the width of the pane. */
const isFolded = computed(() => cursor.rows === 1);
const labelPx = computed(() => pxOf(String(isFolded.value ? cursor.columns : cursor.rows).length));
const columnPx = computed(() =>
  pxOf(Math.max(digits, isFolded.value ? 3 : String(cursor.columns).length)),
);

const { viewPx, travelPx, fitting, total, corner, reveal } = useGridWindow(
  useTemplateRef<HTMLElement>('scroller'),
  ([, across]) => {
    const width = Math.min(cursor.columns, FOLD_WIDTHS.findLast((each) => each <= across) ?? 1);
    return isFolded.value
      ? [Math.ceil(cursor.columns / width), width]
      : [cursor.rows, cursor.columns];
  },
  () => [ROW_PX, columnPx.value],
  () => [ROW_PX, labelPx.value],
);

/** Cells are numbered along the lines, which folding does not change. */
const current = computed(() => cursor.cell.row * cursor.columns + cursor.cell.column);
const place = computed((): Pair => [
  Math.floor(current.value / total.value[1]),
  current.value % total.value[1],
]);
watch([place, fitting], () => reveal(place.value), { immediate: true });

function moveTo(number: number): void {
  const last = Math.min(number, cursor.rows * cursor.columns - 1);
  cursor.moveToCell({ row: Math.floor(last / cursor.columns), column: last % cursor.columns });
}

const page = useQuery(() => {
  const [[top, left], width, folded] = [corner.value, total.value[1], isFolded.value];
  const [bottom, right] = corner.value.map((start, axis) =>
    Math.min(start + fitting.value[axis], total.value[axis]),
  );
  const area: PlaneArea = folded
    ? { rows: [0, 1], columns: [top * width, Math.min(bottom * width, cursor.columns)] }
    : { rows: [top, bottom], columns: [left, right] };
  const count = (start: number, end: number) =>
    Array.from({ length: end - start }, (_, at) => start + at);
  return engine.valueGrid(address, cursor.plane, area).then((texts) => ({
    columns: count(left, right).map((column) => ({
      column,
      label: folded ? `+${column}` : column,
    })),
    rows: count(top, bottom).map((row, line) => ({
      row,
      label: folded ? row * width : row,
      cells: texts
        .slice(line * (right - left), (line + 1) * (right - left))
        .map((text, at) => ({ text, number: row * width + left + at })),
    })),
  }));
});
const isCurrentShown = computed(() =>
  page.value?.rows.some(({ cells }) => cells.some(({ number }) => number === current.value)),
);

function onKey(event: KeyboardEvent): void {
  const [[row, column], [rows, columns]] = [place.value, total.value];
  const isFar = event.ctrlKey || event.metaKey;
  if (isFar && event.key.toLowerCase() === 'c') emit('copy');
  const targets: Partial<Record<string, Pair>> = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - fitting.value[0], column],
    PageDown: [row + fitting.value[0], column],
    Home: [isFar ? 0 : row, 0],
    End: [isFar ? rows : row, columns],
  };
  const target = targets[event.key]?.map((at, axis) =>
    Math.max(0, Math.min(at, total.value[axis] - 1)),
  );
  if (!target) return;
  event.preventDefault();
  moveTo(target[0] * columns + target[1]);
}
</script>

<template>
  <div
    ref="scroller"
    class="values mono"
    tabindex="0"
    role="grid"
    aria-label="Values"
    :aria-rowcount="total[0] + 1"
    :aria-colcount="total[1] + 1"
    :aria-activedescendant="isCurrentShown ? `${id}-${current}` : undefined"
    :aria-busy="page.pending"
    :style="{ '--line-px': `${ROW_PX}px`, '--column': `${columnPx}px`, '--label': `${labelPx}px` }"
    @keydown="onKey"
  >
    <div
      class="travel"
      :style="{ height: `calc(100% + ${travelPx[0]}px)`, width: `calc(100% + ${travelPx[1]}px)` }"
    >
      <div class="view" :style="{ height: `${viewPx[0]}px`, width: `${viewPx[1]}px` }">
        <div role="row" aria-rowindex="1">
          <span role="columnheader">#</span>
          <span
            v-for="{ column, label } in page.value?.columns"
            :key="column"
            role="columnheader"
            :class="{ here: column === place[1] }"
            >{{ label }}</span
          >
        </div>
        <div
          v-for="({ row, label, cells }, line) in page.value?.rows"
          :key="line"
          role="row"
          :aria-rowindex="row + 2"
        >
          <span role="rowheader" :class="{ here: row === place[0] }">{{ label }}</span>
          <span
            v-for="({ text, number }, at) in cells"
            :id="`${id}-${number}`"
            :key="at"
            role="gridcell"
            :class="{ 'non-finite': /NaN|Inf/.test(text), muted: /^-?0$/.test(text) }"
            :aria-selected="number === current"
            @click="moveTo(number)"
            >{{ text }}</span
          >
        </div>
        <FindingList :findings="page.findings" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.values {
  position: relative;
  overflow: scroll;
  user-select: none;
}
.travel {
  position: absolute;
}
.view {
  position: sticky;
  top: 0;
  left: 0;
  overflow: hidden;
}
[role='row'] {
  display: flex;
  line-height: var(--line-px);
}
[role='row'] > span {
  flex: none;
  box-sizing: border-box;
  width: var(--column);
  padding-right: 6px;
  text-align: right;
  white-space: nowrap;
}
[role='row'] > span:first-child {
  width: var(--label);
}
[role='row']:first-child,
[role='rowheader'] {
  background: var(--panel);
  color: var(--muted);
}
.here {
  color: var(--text);
  font-weight: 600;
}
.non-finite {
  color: var(--fail);
  font-weight: 700;
}
[aria-selected='true'] {
  background: var(--selection);
}
.values:focus-visible:has([aria-selected='true']) {
  outline: none;
}
.values:focus-visible [aria-selected='true'] {
  outline: 1.5px solid var(--accent);
  outline-offset: -1.5px;
}
</style>
