<!-- For items of uneven size, which `VirtualList` cannot take: draws a page of them at a time. -->
<script setup lang="ts" generic="Item">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { countText } from '../../../core/protocol/number-text';
import IconButton from './IconButton.vue';

const {
  items,
  size = 100,
  current = -1,
} = defineProps<{
  items: readonly Item[];
  size?: number;
  /** The index of an item to turn to. */
  current?: number;
}>();
defineSlots<{ default(props: { page: Item[] }): unknown }>();

const chosen = ref(0);
const start = computed(() => (chosen.value < items.length ? chosen.value : 0));
const page = computed(() => items.slice(start.value, start.value + size));
const end = computed(() => start.value + page.value.length);

watch(
  () => current,
  () => current >= 0 && (chosen.value = current - (current % size)),
  { immediate: true },
);
</script>

<template>
  <p v-if="items.length > size" class="pages inline muted">
    <IconButton
      :icon="ChevronLeft"
      label="Previous page"
      :disabled="start === 0"
      @click="chosen = start - size"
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
