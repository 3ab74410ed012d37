<script setup lang="ts">
import { computed } from 'vue';
import { challengeWord } from '../../../core/protocol/challenge-text';
import type { Challenge, Row } from '../../../core/protocol/result';
import VerdictBadge from '../components/VerdictBadge.vue';
import VirtualList from '../components/VirtualList.vue';
import { rowName, visible } from '../format';
import { useTableStore } from '../stores/table';

const { kind } = defineProps<{ kind: Challenge['kind'] }>();

const HEADINGS = {
  rival: { list: 'Rivals', name: 'Rival', outcome: 'Caught by' },
  refusal: { list: 'Refusals', name: 'Variant', outcome: 'Refusal' },
};

const table = useTableStore();

function outcomeOf({ challenge, reason }: Row): string {
  const catcher = kind === 'rival' ? challenge?.catcher : undefined;
  return catcher ? rowName(catcher) : visible(reason ?? challenge?.evidence ?? '');
}

const items = computed(() =>
  table.shownIndices.map((index) => {
    const row = table.rows[index];
    const word = challengeWord(kind, row);
    return {
      index,
      name: visible(row.tensor),
      verdict: row.verdict,
      word,
      outcome: outcomeOf(row),
    };
  }),
);
</script>

<template>
  <VirtualList
    v-model="table.position"
    grid
    :label="HEADINGS[kind].list"
    data-first-focus
    :items="items"
    @activate="table.select($event.index)"
  >
    <template #header>
      <span role="columnheader" class="name">{{ HEADINGS[kind].name }}</span>
      <span role="columnheader" class="flag">Verdict</span>
      <span role="columnheader" class="outcome">{{ HEADINGS[kind].outcome }}</span>
    </template>
    <template #default="{ item: { name, verdict, word, outcome } }">
      <span role="gridcell" class="name ellipsis" :title="name">{{ name }}</span>
      <span role="gridcell" class="flag">
        <VerdictBadge :verdict="verdict" :word="word" :stale="table.stale" />
      </span>
      <span role="gridcell" class="outcome ellipsis" :title="outcome">{{ outcome }}</span>
    </template>
  </VirtualList>
</template>

<style scoped>
.name {
  flex: 2 1 auto;
  width: 100px;
}
.flag {
  display: flex;
  flex: none;
  width: 86px;
  font-size: 12px;
}
.outcome {
  flex: 3 1 auto;
  width: 100px;
  font-size: 12px;
}
</style>
