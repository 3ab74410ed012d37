<!-- For items of uneven size, which `VirtualList` cannot take: draws a page of them at a time. -->
<script setup lang="ts" generic="Item">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed, ref } from 'vue';
import { countText } from '../../../core/protocol/number-text';
import IconButton from './IconButton.vue';

const SIZE = 100;

const { items } = defineProps<{ items: readonly Item[] }>();
defineSlots<{ default(props: { page: Item[] }): unknown }>();

const chosen = ref(0);
const start = computed(() => (chosen.value < items.length ? chosen.value : 0));
const page = computed(() => items.slice(start.value, start.value + SIZE));
const end = computed(() => start.value + page.value.length);
</script>

<template>
  <p v-if="items.length > SIZE" class="pages inline muted">
    <IconButton
      :icon="ChevronLeft"
      label="Previous page"
      :disabled="start === 0"
      @click="chosen = start - SIZE"
    />
    {{ countText(start + 1) }} to {{ countText(end) }} of {{ countText(items.length) }}
    <IconButton
      :icon="ChevronRight"
      label="Next page"
      :disabled="end === items.length"
      @click="chosen = end"
    />
  </p>
  <slot :page="page" />
</template>

<style scoped>
.pages {
  flex: none;
}
</style>
