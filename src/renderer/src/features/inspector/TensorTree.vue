<script setup lang="ts">
import { ChevronDown, ChevronRight } from '@lucide/vue';
import { computed, ref, shallowReactive, useTemplateRef, watch } from 'vue';
import { countOf, countText } from '../../../../core/protocol/number-text';
import VirtualList from '../../components/VirtualList.vue';
import { brief, visible } from '../../format';
import type { Inspection } from './inspection';
import { treeRows, type TreeRow } from './tree';

/** A longer list starts with its groups closed. */
const MAX_OPEN_TENSORS = 5000;
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact' });
const COLUMNS = {
  type: 'Type',
  shape: 'Shape',
  min: 'Min',
  max: 'Max',
  mean: 'Mean',
  found: 'NaN, Inf',
};

const { inspection } = defineProps<{ inspection: Inspection }>();

const list = useTemplateRef('list');
const pane = useTemplateRef<HTMLElement>('pane');
const query = ref('');
const toggled = shallowReactive(new Map<string, boolean>());

/** The tensors in which every word occurs, by their place in the capture. */
const members = computed(() => {
  const words = query.value.split(/\s+/).filter(Boolean);
  const patterns = words.map((word) => new RegExp(word.replace(/\W/g, '\\$&'), 'i'));
  const found: number[] = [];
  inspection.tensors.forEach(({ name, dtype }, tensor) => {
    if (patterns.every((pattern) => pattern.test(name) || pattern.test(dtype))) found.push(tensor);
  });
  return found;
});
const names = computed(() => {
  const { tensors } = inspection;
  return members.value.map((tensor) => tensors[tensor].name);
});
const rows = computed(() => {
  const count = names.value.length;
  return treeRows(
    names.value,
    (key, start, end) => toggled.get(key) ?? (count <= MAX_OPEN_TENSORS || end - start === count),
  );
});

const cursor = ref(-1);
const rowsOver = (tensor: number) => {
  const member = members.value.indexOf(tensor);
  return (row: TreeRow) => row.start <= member && member < row.end;
};

function moveTo(index: number): void {
  cursor.value = index;
  const { group, start } = rows.value[index];
  if (!group) inspection.select(members.value[start]);
}

watch(
  [() => inspection.selection, members],
  ([{ tensor }], [before]) => {
    if (before !== inspection.selection && !members.value.includes(tensor)) query.value = '';
    for (;;) {
      cursor.value = rows.value.findLastIndex(rowsOver(tensor));
      const group = rows.value[cursor.value]?.group;
      if (!group) return;
      toggled.set(group.key, true);
    }
  },
  { immediate: true },
);

function toggle({ group }: TreeRow): void {
  if (group) toggled.set(group.key, !group.isOpen);
}

function onSideways(event: KeyboardEvent): void {
  const row = rows.value.at(Math.max(cursor.value, 0));
  if (!row) return;
  event.preventDefault();
  const opens = event.key === 'ArrowRight';
  if (row.group && row.group.isOpen !== opens) toggle(row);
  else if (opens && row.group) moveTo(cursor.value + 1);
  else if (!opens && row.depth > 0)
    moveTo(
      rows.value.findLastIndex(({ depth }, index) => index < cursor.value && depth < row.depth),
    );
}

/** Enter in the search box takes the first match, unless the arrows have chosen another. */
function acceptSearch(): void {
  if (members.value.length === 0) return;
  if (cursor.value < 0) inspection.select(members.value[0]);
  pane.value?.querySelector<HTMLElement>('[role=grid]')?.focus();
}

function cellsOf({ start, end, group }: TreeRow): Partial<Record<keyof typeof COLUMNS, string>> {
  if (group?.isOpen) return {};
  const [all, stats] = [members.value, inspection.stats];
  let [nan, inf] = [0, 0];
  for (let member = start; member < end; member++) {
    nan += stats[all[member]]?.nan ?? 0;
    inf += stats[all[member]]?.infinite ?? 0;
  }
  const counts = Object.entries({ NaN: nan, Inf: inf }).filter(([, count]) => count > 0);
  const found = counts.map(([kind, count]) => `${COMPACT.format(count)} ${kind}`).join(', ');
  if (group) return { shape: countOf(end - start, 'tensor'), found };
  const { dtype, shape, unsupported } = inspection.tensors[all[start]];
  const listed = { type: visible(dtype), shape: shape.join('×') || 'scalar' };
  if (unsupported) return { ...listed, shape: shape.join('×'), min: 'not read' };
  const own = stats[all[start]];
  if (!own) return listed;
  const [min, max, mean] = [own.min, own.max, own.mean].map((value) =>
    value === null ? '–' : brief(value),
  );
  return { ...listed, min, max, mean, found: found || '0' };
}
</script>

<template>
  <div ref="pane" class="tree stack">
    <div class="bar">
      <input
        v-model="query"
        class="grow"
        type="search"
        name="tensor-search"
        placeholder="Find by name or type"
        aria-label="Find tensors"
        spellcheck="false"
        @keydown.up.down.page-up.page-down="list?.onKey($event)"
        @keydown.enter="acceptSearch"
      />
      <span v-if="query" class="muted note" role="status">
        {{ countText(members.length) }} of {{ countText(inspection.tensors.length) }}
      </span>
    </div>
    <VirtualList
      ref="list"
      class="grow"
      grid
      label="Tensors of the capture"
      data-first-focus
      :items="rows"
      :model-value="cursor"
      @update:model-value="moveTo"
      @activate="toggle"
      @keydown.left.right.exact="onSideways"
    >
      <template #header>
        <span class="name" role="columnheader">Name</span>
        <span v-for="(title, id) in COLUMNS" :key="id" :class="id" role="columnheader">{{
          title
        }}</span>
      </template>
      <template #default="{ item }">
        <span
          class="name inline"
          role="gridcell"
          :aria-expanded="item.group?.isOpen"
          :style="{ paddingLeft: `${item.depth * 12}px` }"
          :title="visible(item.group ? item.label : inspection.tensors[members[item.start]].name)"
        >
          <component
            :is="item.group.isOpen ? ChevronDown : ChevronRight"
            v-if="item.group"
            class="muted"
            aria-hidden="true"
          />
          <span class="ellipsis">{{ visible(item.label) }}</span>
        </span>
        <template v-for="(cells, key) in [cellsOf(item)]" :key="key">
          <span
            v-for="(_, id) in COLUMNS"
            :key="id"
            class="ellipsis"
            :class="[id, { some: id === 'found' && cells.found !== '0' }]"
            role="gridcell"
            :title="cells[id]"
            >{{ cells[id] }}</span
          >
        </template>
      </template>
    </VirtualList>
  </div>
</template>

<style scoped>
.tree {
  container-type: inline-size;
}
[role='gridcell'],
[role='columnheader'] {
  flex: none;
  width: 52px;
  font-size: 12px;
  text-align: right;
}
.name.name {
  flex: 1 0 100px;
  gap: 1px;
  box-sizing: border-box;
  width: 100px;
  text-align: left;
}
.name[role='gridcell'] {
  font-size: inherit;
}
.name .lucide {
  margin-left: -4px;
}
.type.type {
  width: 48px;
  text-align: left;
}
.shape.shape {
  flex: 0.1 0 auto;
  width: 84px;
  text-align: left;
}
.found.found {
  flex: none;
  width: 76px;
}
.type,
.shape,
.found {
  color: var(--muted);
}
.some {
  color: var(--fail);
  font-weight: 600;
}
/* The selected tensor's heading has these too. The non-finite count must stay in view. */
@container (width < 520px) {
  .mean {
    display: none;
  }
}
@container (width < 460px) {
  .shape {
    display: none;
  }
}
</style>
