<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue';
import ModalDialog from '../components/ModalDialog.vue';
import VirtualList from '../components/VirtualList.vue';
import { visible } from '../format';
import type { Pick, PickItem } from './dialogs';

const { pick } = defineProps<{ pick: Pick & { answer: (item?: PickItem) => void } }>();

const list = useTemplateRef('list');
const query = ref('');
const selected = ref(0);

/** Every word must occur. A label that starts with the query comes first. */
const matches = computed(() => {
  const typed = query.value.toLowerCase().trim();
  const rank = ({ label }: PickItem) => (label.toLowerCase().startsWith(typed) ? 0 : 1);
  return pick.items
    .filter(({ label, detail = '' }) =>
      typed.split(' ').every((word) => `${label} ${detail}`.toLowerCase().includes(word)),
    )
    .sort((a, b) => rank(a) - rank(b))
    .concat(pick.typed && typed ? pick.typed.item(query.value.trim()) : []);
});
watch(query, () => (selected.value = 0));
</script>

<template>
  <ModalDialog :title="pick.title" :width-px="620" @close="pick.answer()">
    <input
      v-model="query"
      role="combobox"
      :placeholder="pick.typed?.placeholder ?? 'Type to filter'"
      :aria-label="pick.title"
      :aria-expanded="matches.length > 0"
      :aria-controls="list?.id"
      :aria-activedescendant="list?.activeId"
      @keydown.up.down.enter.page-up.page-down="list?.onKey($event)"
    />
    <VirtualList
      v-if="matches.length > 0"
      ref="list"
      v-slot="{ item }"
      v-model="selected"
      :label="pick.title"
      :items="matches"
      :row-px="26"
      :max-rows="14"
      @activate="pick.answer($event)"
    >
      <span class="label ellipsis">{{ visible(item.label) }}</span>
      <span class="muted grow ellipsis">{{ visible(item.detail ?? '') }}</span>
      <kbd>{{ item.hint }}</kbd>
    </VirtualList>
    <p v-else-if="!pick.typed" class="muted">Nothing matches.</p>
  </ModalDialog>
</template>

<style scoped>
input {
  height: 30px;
}
.label {
  flex: none;
  max-width: 70%;
}
</style>
