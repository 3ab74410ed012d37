<script setup lang="ts">
import { computed } from 'vue';
import { whyUnmeasured } from '../../../core/report/unmeasured';
import VerdictBadge from '../components/VerdictBadge.vue';
import VirtualList from '../components/VirtualList.vue';
import { nameInArm } from '../format';
import { contributed, inOrder, type Column, type Tone } from '../shell/feature';
import { useTableStore } from '../stores/table';

const TONE_CLASSES: Record<Tone, string> = {
  pass: 'tone-pass',
  fail: 'tone-fail',
  warn: 'tone-warn',
  muted: 'muted',
};

const CHARACTER_PX = 6.5;

const table = useTableStore();

const offered = computed(() => inOrder(contributed('columns')));
const replaced = computed(() => offered.value.flatMap((column) => column.replaces ?? []));
const columns = computed(() => offered.value.filter(({ id }) => !replaced.value.includes(id)));
/** Long names take their room from the figures, which need no more than their own width. */
const nameWidth = computed(() => {
  const { longestName } = table.shownPage;
  return longestName && { flexBasis: `${nameInArm(longestName).length * CHARACTER_PX}px` };
});

const widthOf = ({ widthPx }: Column) => ({ width: `${widthPx}px` });

function cellsOf(index: number) {
  return columns.value.map((column) => {
    const { text, tone, title } = column.cell(table.rows[index], index);
    return { column, text, title, toneClass: tone && !table.stale ? TONE_CLASSES[tone] : '' };
  });
}
</script>

<template>
  <VirtualList
    v-model="table.position"
    grid
    label="Stages"
    data-first-focus
    :class="{
      'has-origins': table.rowIndex.hasOrigins,
      'has-unmeasured': table.shownPage.lanes.has('unmeasured'),
    }"
    :items="table.shownIndices"
    @activate="table.select($event)"
    @keydown.left.exact.prevent="table.moveStep(-1)"
    @keydown.right.exact.prevent="table.moveStep(1)"
  >
    <template #header>
      <span role="columnheader" class="name" :style="nameWidth">{{
        table.showsCase ? 'Stage' : 'Tensor'
      }}</span>
      <span
        v-if="!replaced.includes('verdict')"
        role="columnheader"
        class="flag"
        :class="{ origins: table.showsCase }"
        >Verdict</span
      >
      <span
        v-for="column in columns"
        :key="column.id"
        role="columnheader"
        class="figure"
        :title="column.about"
        :style="widthOf(column)"
      >
        {{ column.title }}
      </span>
    </template>
    <template #default="{ item: index }">
      <span
        role="gridcell"
        class="name ellipsis"
        :class="{
          culprit: index === table.failures[0] || table.rows[index].origin === 'introduced',
        }"
        :style="nameWidth"
        :title="nameInArm(table.rows[index])"
      >
        {{ nameInArm(table.rows[index]) }}
      </span>
      <span
        v-if="!replaced.includes('verdict')"
        role="gridcell"
        class="flag"
        :class="{ origins: table.showsCase }"
      >
        <VerdictBadge :verdict="table.rows[index].verdict" :stale="table.stale" />
        <span
          v-if="!table.stale"
          :class="table.rows[index].origin === 'introduced' ? 'tone-fail' : 'muted'"
        >
          {{ whyUnmeasured(table.rows[index]) ?? table.rows[index].origin }}
        </span>
      </span>
      <span
        v-for="{ column, text, title, toneClass } in cellsOf(index)"
        :key="column.id"
        role="gridcell"
        class="figure ellipsis"
        :class="toneClass"
        :title="title"
        :style="widthOf(column)"
      >
        {{ text }}
      </span>
    </template>
  </VirtualList>
</template>

<style scoped>
.name {
  flex: 5 1 auto;
  width: 76px;
  min-width: 76px;
}
.culprit {
  font-weight: 600;
}
.flag {
  display: flex;
  flex: none;
  align-items: center;
  gap: 6px;
  width: 70px;
  font-size: 12px;
}
/* The room for an origin is kept, so that columns stay put, unless long names need it. */
.flag.origins {
  flex: 0 100 106px;
  width: 62px;
  min-width: 62px;
}
.has-origins .flag.origins {
  min-width: 106px;
}
.has-unmeasured .flag {
  min-width: 140px;
  white-space: nowrap;
}
.has-unmeasured .flag.origins {
  min-width: 116px;
}
.figure {
  flex: 1 0 auto;
  font-size: 12px;
  text-align: right;
}
</style>
