<script setup lang="ts">
import { ChevronDown } from '@lucide/vue';
import { computed } from 'vue';
import { countOf } from '../../../core/protocol/number-text';
import CommandButton from '../components/CommandButton.vue';
import { visible } from '../format';
import { useTableStore } from '../stores/table';
import ChoiceStrip from './ChoiceStrip.vue';

const TITLES = { rival: 'Rivals', refusal: 'Refusals' };

const table = useTableStore();

const pages = computed(() =>
  [...table.pages].map(([key, { indices }]) => {
    const { arm, challenge } = table.rows[indices[0]];
    const text = challenge ? `${TITLES[challenge.kind]} ${indices.length}` : (arm ?? 'Stages');
    return { key, text: visible(text), indices, isArm: arm !== undefined };
  }),
);
const arms = computed(() => pages.value.filter(({ isArm }) => isArm));
const others = computed(() => pages.value.filter(({ isArm }) => !isArm));
const strip = computed(() => ({
  chosen: table.page,
  onChoose: table.selectPage,
  onMove: table.movePage,
}));
</script>

<template>
  <div class="bar">
    <template v-if="arms.length > 0">
      <CommandButton command="go.arm" class="quiet list">
        <span class="caption">{{ countOf(arms.length, 'arm') }}</span>
        <ChevronDown class="muted" aria-hidden="true" />
      </CommandButton>
      <ChoiceStrip class="grow" label="Arm" :choices="arms" v-bind="strip" />
    </template>
    <ChoiceStrip
      v-if="others.length > 0"
      :class="arms.length > 0 ? 'pinned' : 'alone'"
      label="Rows"
      :choices="others"
      v-bind="strip"
    />
  </div>
</template>

<style scoped>
.list {
  flex: none;
  gap: 2px;
  margin-left: -6px;
  padding: 0 2px 0 5px;
}
.pinned {
  flex: none;
  margin-right: -6px;
  padding-left: 4px;
  border-left: 1px solid var(--line);
}
.alone {
  margin-left: -7px;
}
</style>
