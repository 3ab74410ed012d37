<script setup lang="ts">
import { useWindowSize } from '@vueuse/core';
import { computed } from 'vue';
import type { ElementState, RowAddress, RowDetail } from '../../../../core/protocol/detail';
import { limitsAsKeys } from '../../../../core/protocol/limits-text';
import { figureText, indexText } from '../../../../core/protocol/number-text';
import { engine } from '../../bridge';
import { useQuery } from '../../components/use-query';
import VirtualList from '../../components/VirtualList.vue';
import { brief } from '../../format';
import { useTableStore } from '../../stores/table';

const {
  address,
  detail,
  sides = ['Got', 'Ref'],
} = defineProps<{ address: RowAddress; detail: RowDetail; sides?: string[] }>();

const table = useTableStore();

const STATE_WORDS: Partial<Record<ElementState, string>> = {
  unwritten: 'unwritten',
  readsOutput: 'reads output',
  ignored: 'ignored',
};

const { height } = useWindowSize();
const shownRows = computed(() => Math.max(3, Math.floor((height.value - 500) / 90)));

const picked = useQuery(() => {
  const flat = table.selectedElement;
  const isListed = detail.worst.some((element) => element.flat === flat);
  return flat === undefined || isListed ? undefined : engine.elementDetail(address, flat);
});
const elements = computed(() => (picked.value ? [picked.value, ...detail.worst] : detail.worst));
const position = computed({
  get: () => elements.value.findIndex(({ flat }) => flat === table.selectedElement),
  set: (place) => (table.selectedElement = elements.value[place].flat),
});
</script>

<template>
  <figure class="stack">
    <figcaption class="inline">
      <span class="caption">{{
        picked.value ? 'Picked and worst elements' : 'Worst elements'
      }}</span>
      <span v-if="detail.smallestLimits.length > 0" class="muted note ellipsis">
        would pass with {{ detail.smallestLimits.map(limitsAsKeys).join(' or ') }}
      </span>
    </figcaption>
    <p v-if="elements.length === 0" class="muted">Every value equals its reference.</p>
    <VirtualList
      v-else
      v-model="position"
      grid
      label="Worst elements"
      :items="elements"
      :row-px="22"
      :max-rows="shownRows"
    >
      <template #header>
        <span role="columnheader" class="index">Index</span>
        <template v-for="side in sides" :key="side">
          <span role="columnheader" class="value">{{ side }}</span>
          <span role="columnheader" class="bits">Bits</span>
        </template>
        <span role="columnheader" class="error">|d|</span>
        <span role="columnheader" class="ulp">ULP</span>
      </template>
      <template #default="{ item }">
        <span role="gridcell" class="index">{{ indexText(item.index) }}</span>
        <template v-for="(side, place) in [item.got, item.ref]" :key="place">
          <span role="gridcell" class="value ellipsis" :title="side.text">
            {{ (place === 0 && STATE_WORDS[item.state]) || side.text }}
          </span>
          <span role="gridcell" class="bits mono muted ellipsis" :title="side.bits ?? undefined">{{
            side.bits
          }}</span>
        </template>
        <span
          role="gridcell"
          class="error"
          :class="{ 'tone-fail': !['pass', 'ignored'].includes(item.state) }"
        >
          {{ figureText(item.error) }}
        </span>
        <span role="gridcell" class="ulp">{{ brief(Number(item.ulp)) }}</span>
      </template>
    </VirtualList>
  </figure>
</template>

<style scoped>
.list {
  margin: 0 -10px;
  font-size: 12px;
}
[role$='cell'],
[role='columnheader'] {
  flex: 1 0 auto;
  text-align: right;
}
.list .index {
  width: 60px;
  text-align: left;
}
.value {
  width: 92px;
}
.bits {
  width: 70px;
}
.bits.mono {
  font-size: 11px;
}
.error {
  width: 56px;
}
.ulp {
  width: 36px;
}
</style>
