<script setup lang="ts">
import { computed, useId, watch } from 'vue';
import type { PointVerdict, SweepPoint } from '../../../../core/protocol/sweep';
import { pointText } from '../../../../core/protocol/sweep-summary';
import { visible } from '../../format';
import { layOut, neighbour } from './map-layout';

const { points, selected } = defineProps<{ points: SweepPoint[]; selected?: SweepPoint }>();
const emit = defineEmits<{ open: [point: SweepPoint] }>();

const GLYPHS: Record<PointVerdict, string> = {
  pass: '✓',
  fail: '✕',
  vacuous: '○',
  error: '!',
  refused: '–',
  inconclusive: '?',
};
const MOVES: Partial<Record<string, [down: number, right: number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

const id = useId();
const layout = computed(() => layOut(points));
const isMatrix = computed(() => layout.value.rows.length > 0);
const hasLongValues = computed(() => layout.value.columns.some(({ length }) => length > 2));
const index = computed(() =>
  layout.value.cells.findIndex(({ point }) => selected && pointText(point) === pointText(selected)),
);
const verdicts = computed(() =>
  (Object.keys(GLYPHS) as PointVerdict[]).filter((it) =>
    points.some(({ verdict }) => verdict === it),
  ),
);

function onKey(event: KeyboardEvent): void {
  const move = MOVES[event.key];
  if (!move) return;
  event.preventDefault();
  const { cells } = layout.value;
  emit('open', (index.value < 0 ? cells[0] : neighbour(cells, cells[index.value], ...move)).point);
}

watch(
  index,
  (at) =>
    document.getElementById(`${id}-${at}`)?.scrollIntoView({ block: 'nearest', inline: 'nearest' }),
  { flush: 'post' },
);
</script>

<template>
  <figure class="stack grow">
    <figcaption class="inline">
      <span class="caption grow">{{ layout.across && `${visible(layout.across)} →` }}</span>
      <span v-for="verdict in verdicts" :key="verdict" class="key inline note muted">
        <span class="cell" :class="verdict" aria-hidden="true">{{ GLYPHS[verdict] }}</span>
        {{ verdict }}
      </span>
    </figcaption>
    <div
      class="map grow"
      :class="isMatrix ? 'matrix' : 'wrapped'"
      role="listbox"
      tabindex="0"
      aria-label="Points"
      :aria-activedescendant="index < 0 ? undefined : `${id}-${index}`"
      @keydown="onKey"
    >
      <span
        v-for="(value, column) in layout.columns"
        :key="`column ${column}`"
        class="across"
        :class="{ turned: hasLongValues }"
        aria-hidden="true"
        :style="{ gridArea: `1 / ${column + 2}` }"
      >
        {{ visible(value) }}
      </span>
      <span
        v-for="(value, row) in layout.rows"
        :key="`row ${row}`"
        class="down"
        aria-hidden="true"
        :style="{ gridArea: `${row + 2} / 1` }"
      >
        {{ visible(value) }}
      </span>
      <span
        v-for="({ point, row, column, label }, at) in layout.cells"
        :id="`${id}-${at}`"
        :key="at"
        class="cell"
        :class="point.verdict"
        role="option"
        :aria-selected="at === index"
        :aria-label="visible(`${pointText(point)}: ${point.verdict}`)"
        :title="visible(`${pointText(point)}: ${point.reason ?? point.verdict}`)"
        :style="{ gridArea: `${row + 1 + Number(isMatrix)} / ${column + 1 + Number(isMatrix)}` }"
        @click="emit('open', point)"
      >
        {{ label && point.verdict === 'pass' ? '' : GLYPHS[point.verdict] }}{{ visible(label) }}
      </span>
    </div>
  </figure>
</template>

<style scoped>
figure {
  gap: 6px;
}
.map {
  display: grid;
  place-content: start;
  gap: 2px;
  overflow: auto;
  font-size: 11px;
  user-select: none;
}
.wrapped {
  grid-auto-columns: minmax(max-content, 46px);
}
.matrix {
  grid-template-columns: max-content;
  grid-auto-columns: 20px;
}
.key {
  gap: 4px;
}
.key .cell {
  width: 16px;
  line-height: 16px;
}
.cell {
  border-radius: 2px;
  background: var(--hover);
  color: var(--muted);
  line-height: 20px;
  text-align: center;
  white-space: nowrap;
}
.map .cell {
  cursor: pointer;
  scroll-margin: 48px;
}
.pass {
  background: color-mix(in srgb, var(--pass) 10%, var(--surface));
  color: var(--pass);
}
.fail,
.error {
  background: var(--fail);
  color: var(--surface);
  font-weight: 600;
}
.error,
.vacuous {
  background: var(--warn);
  color: var(--surface);
}
.map .cell:hover,
.cell[aria-selected='true'] {
  outline: 2px solid var(--accent);
}
.map .cell:hover:not([aria-selected='true']) {
  outline-width: 1px;
}
.across,
.down {
  position: sticky;
  background: var(--surface);
  color: var(--muted);
  line-height: 20px;
}
.across {
  top: 0;
  text-align: center;
}
.turned {
  padding-top: 4px;
  text-align: start;
  writing-mode: sideways-lr;
}
.down {
  left: 0;
  padding-right: 6px;
  text-align: right;
}
</style>
