<script setup lang="ts">
import { useElementSize } from '@vueuse/core';
import type { EChartsOption } from 'echarts';
import { computed, shallowRef, useTemplateRef, watch } from 'vue';
import { brief } from '../../format';
import { palette } from '../../theme/palette';
import ChartView from '../ChartView.vue';
import HeatLegend from './HeatLegend.vue';
import { byNumbers } from './naming';
import { mapOption, marginsFor } from './option';
import { paint } from './paint';
import type { Area, Cell, ColorScale, Naming, Tile, TileRequest } from './types';
import { span, useViewport } from './viewport';

/** A pixel of a tile is at least this wide on screen, so that a lone outlier can be seen. */
const MIN_PIXEL_PX = 3;
const DRAG_PX = 4;

const props = defineProps<{
  label: string;
  rows: number;
  columns: number;
  /** Called for each view. Pass a new function when the data changes. */
  tile: (request: TileRequest) => Promise<Tile>;
  scale: ColorScale;
  /** Areas to outline. */
  marks?: Area[];
  naming?: Naming;
}>();
const cell = defineModel<Cell>();
/** A click or Enter, with the cells behind that pixel. The model is set to the middle one. */
const emit = defineEmits<{ pick: [area: Area] }>();

const frame = useTemplateRef<HTMLElement>('frame');
const { width, height } = useElementSize(frame);
const names = computed(() => props.naming ?? byNumbers(props.rows));
const margins = computed(() => marginsFor(names.value.row(props.rows - 1)));
const plotPx = computed(() => {
  const { left, right, top, bottom } = margins.value;
  return [width.value - left - right, height.value - top - bottom].map((px) => Math.max(px, 1));
});
const viewport = useViewport(
  () => props,
  () => plotPx.value,
);
const { area, zoom } = viewport;

const wanted = computed(() => {
  const [across, down] = plotPx.value.map((px) => Math.ceil(px / MIN_PIXEL_PX));
  const { rows, columns } = area.value;
  const size = { width: Math.min(across, span(columns)), height: Math.min(down, span(rows)) };
  return { source: props.tile, request: { rows, columns, ...size } };
});
const loaded = shallowRef<{ area: Area; tile: Tile; source: unknown; scale: ColorScale }>();
const problem = shallowRef('');

/** Past the asked area where the last pixel is only partly filled. The chart clips that. */
function coveredBy(tile: Tile, { rows, columns }: Area): Area {
  const { height, width, rowsPerPixel, columnsPerPixel } = tile;
  return {
    rows: rowsPerPixel ? [rows[0], rows[0] + height * rowsPerPixel] : rows,
    columns: columnsPerPixel ? [columns[0], columns[0] + width * columnsPerPixel] : columns,
  };
}

let isLoading = false;
/** One request at a time: a drag asks only for where it has got to. */
async function load(): Promise<void> {
  if (isLoading || width.value === 0) return;
  const asked = wanted.value;
  isLoading = true;
  try {
    const tile = await asked.source(asked.request);
    const { tile: source, scale } = props;
    if (asked.source === source)
      loaded.value = { area: coveredBy(tile, asked.request), tile, source, scale };
    problem.value = '';
  } catch (error) {
    loaded.value = undefined;
    problem.value = (error as Error).message;
  }
  isLoading = false;
  if (asked !== wanted.value) await load();
}
watch(wanted, load);

const picture = computed(() => {
  if (!loaded.value) return undefined;
  const { area: covered, tile, source } = loaded.value;
  // Until the new data's tile arrives, the old one keeps the scale that names its classes.
  const scale = source === props.tile ? props.scale : loaded.value.scale;
  const isCellByCell = tile.width === span(covered.columns) && tile.height === span(covered.rows);
  return { area: covered, canvas: paint(tile, scale, palette.value, plotPx.value, isCellByCell) };
});
const option = computed<EChartsOption>(() =>
  mapOption(
    area.value,
    { margins: margins.value, heightPx: plotPx.value[1], naming: names.value },
    picture.value,
    props.marks ?? [],
    cell.value,
  ),
);

/** The pointer's place in the plot, as shares from 0 to 1. */
function sharesOf({ clientX, clientY }: MouseEvent): number[] {
  const { left, top } = frame.value?.getBoundingClientRect() ?? { left: 0, top: 0 };
  const offsets = [clientX - left - margins.value.left, clientY - top - margins.value.top];
  return offsets.map((px, axis) => px / plotPx.value[axis]);
}

function pixelAt(event: MouseEvent): { area: Area; value: number } | undefined {
  const [x, y] = sharesOf(event);
  if (!loaded.value || Math.min(x, y) < 0 || Math.max(x, y) >= 1) return undefined;
  const { area: covered, tile } = loaded.value;
  const along = (axis: keyof Area, share: number, pixels: number) => {
    const [start] = covered[axis];
    const cellsPerPixel = span(covered[axis]) / pixels;
    const offset = area.value[axis][0] + share * span(area.value[axis]) - start;
    const pixel = Math.max(0, Math.min(pixels - 1, Math.floor(offset / cellsPerPixel)));
    const edge = (index: number) => Math.min(props[axis], start + Math.ceil(index * cellsPerPixel));
    return { pixel, cells: [edge(pixel), edge(pixel + 1)] as [number, number] };
  };
  const [down, across] = [along('rows', y, tile.height), along('columns', x, tile.width)];
  const value = tile.values[down.pixel * tile.width + across.pixel];
  return { area: { rows: down.cells, columns: across.cells }, value };
}

const hovered = shallowRef<ReturnType<typeof pixelAt>>();
const readout = computed(() => {
  if (!hovered.value) return '';
  const { area: under, value } = hovered.value;
  return `${names.value.area(under)}  ${brief(value)}`;
});

let draggedPx = 0;
function onPointerDown(event: PointerEvent): void {
  draggedPx = 0;
  frame.value?.setPointerCapture(event.pointerId);
}

function onPointerMove(event: PointerEvent): void {
  hovered.value = pixelAt(event);
  if (event.buttons !== 1) return;
  draggedPx += Math.hypot(event.movementX, event.movementY);
  viewport.panBy(-event.movementX / plotPx.value[0], -event.movementY / plotPx.value[1]);
}

function onClick(event: MouseEvent): void {
  const picked = pixelAt(event)?.area;
  if (!picked || draggedPx > DRAG_PX) return;
  const middle = ([start, end]: number[]) => Math.floor((start + end - 1) / 2);
  cell.value = { row: middle(picked.rows), column: middle(picked.columns) };
  emit('pick', picked);
}

function onWheel(event: WheelEvent): void {
  // Until the map is chosen, the wheel belongs to the pane that scrolls around it.
  if (!event.ctrlKey && document.activeElement !== frame.value) return;
  event.preventDefault();
  const [x, y] = sharesOf(event);
  viewport.zoomBy(2 ** (-event.deltaY / 200), x, y);
}

function onKey(event: KeyboardEvent): void {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { rows, columns } = area.value;
  const { row, column } = cell.value ?? { row: rows[0], column: columns[0] };
  const move = (down: number, across: number) => () => {
    const stride = !cell.value ? 0 : event.shiftKey ? 16 : 1;
    cell.value = {
      row: Math.max(0, Math.min(props.rows - 1, row + down * stride)),
      column: Math.max(0, Math.min(props.columns - 1, column + across * stride)),
    };
  };
  const zoomBy = (factor: number) => () =>
    viewport.zoomBy(factor, (column - columns[0]) / span(columns), (row - rows[0]) / span(rows));
  const actions: Partial<Record<string, () => unknown>> = {
    ArrowUp: move(-1, 0),
    ArrowDown: move(1, 0),
    ArrowLeft: move(0, -1),
    ArrowRight: move(0, 1),
    '+': zoomBy(2),
    '=': zoomBy(2),
    '-': zoomBy(0.5),
    '0': () => (zoom.value = 1),
    Enter: () => emit('pick', { rows: [row, row + 1], columns: [column, column + 1] }),
  };
  if (!actions[event.key]) return;
  event.preventDefault();
  actions[event.key]?.();
}

watch(cell, (now) => {
  if (now) viewport.reveal(now);
});
</script>

<template>
  <div class="heat-map">
    <div
      ref="frame"
      class="frame"
      tabindex="0"
      role="application"
      :aria-label="`${label}. Arrows move, plus and minus zoom, 0 fits.`"
      :data-view="loaded && `${loaded.area.rows.join(':')},${loaded.area.columns.join(':')}`"
      @pointerdown="onPointerDown"
      @pointermove="onPointerMove"
      @pointerleave="hovered = undefined"
      @click="onClick"
      @dblclick="zoom = 1"
      @wheel="onWheel"
      @keydown="onKey"
    >
      <ChartView class="grow" :option="option" :label="label" />
      <span v-if="problem || readout" class="readout mono">{{ problem || readout }}</span>
    </div>
    <HeatLegend :scale="scale" :style="{ paddingLeft: `${margins.left}px` }" />
  </div>
</template>

<style scoped>
.heat-map {
  display: flex;
  flex-direction: column;
  min-height: 90px;
}
.frame {
  position: relative;
  display: flex;
  flex: 1;
  min-width: 0;
}
.frame :deep(*) {
  cursor: crosshair !important;
}
.readout {
  position: absolute;
  right: 0;
  bottom: 0;
  padding: 0 5px;
  border: 1px solid var(--line);
  background: var(--panel);
  white-space: pre-wrap;
  pointer-events: none;
}
</style>
