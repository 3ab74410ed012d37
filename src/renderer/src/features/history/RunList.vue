<script setup lang="ts">
import { ref, watch } from 'vue';
import VerdictBadge from '../../components/VerdictBadge.vue';
import VirtualList from '../../components/VirtualList.vue';
import { useHistoryStore } from './store';

const history = useHistoryStore();

const selected = ref(-1);
watch(
  () => history.ofCase,
  () => (selected.value = -1),
);
</script>

<template>
  <VirtualList
    v-slot="{ item }"
    v-model="selected"
    class="runs"
    label="Runs"
    :row-px="22"
    :items="history.ofCase"
    @activate="history.goBackTo"
  >
    <VerdictBadge :verdict="item.verdict" compact />
    <span class="grow ellipsis" :title="`${item.summary}\nClick to go back to this text.`">
      {{ item.label }}
    </span>
    <span class="muted note">{{ item.time }}</span>
  </VirtualList>
</template>

<style scoped>
/* A fixed height keeps the sections below in place. A past pass says nothing of the present text. */
.runs {
  --pass: var(--muted);
  height: 88px;
}
</style>
