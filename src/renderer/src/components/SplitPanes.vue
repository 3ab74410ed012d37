<script setup lang="ts">
import { SplitterGroup, SplitterPanel, SplitterResizeHandle } from 'reka-ui';
import { kept } from '../shell/session';

const props = defineProps<{
  /** Names the divider, and its position in the restored workspace. */
  label: string;
  direction: 'horizontal' | 'vertical';
  firstPercent: number;
  /** The other pane takes all the room. Both stay mounted. */
  hide?: 'first' | 'second';
}>();

const percent = kept(`split.${props.label}`, props.firstPercent);
const initialPercent = percent.value;
</script>

<template>
  <SplitterGroup :direction="direction" class="split" @layout="percent = $event[0]">
    <SplitterPanel
      v-show="hide !== 'first'"
      class="stack"
      :default-size="initialPercent"
      :min-size="8"
    >
      <slot name="first" />
    </SplitterPanel>
    <SplitterResizeHandle v-show="!hide" class="divider" :aria-label="label" />
    <SplitterPanel v-show="hide !== 'second'" class="stack" :min-size="8">
      <slot name="second" />
    </SplitterPanel>
  </SplitterGroup>
</template>

<style scoped>
.divider {
  flex: 0 0 1px;
  z-index: 2;
  background: var(--line);
}
.divider:is([data-state='hover'], [data-state='drag'], :focus-visible) {
  outline: 1px solid var(--accent);
  outline-offset: 0;
  background: var(--accent);
}
</style>
