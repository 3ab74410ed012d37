<script setup lang="ts">
import { Check, CircleDashed, CircleSlash, Info, TriangleAlert, X } from '@lucide/vue';
import { computed } from 'vue';
import type { Result, RowVerdict } from '../../../core/protocol/result';

const props = defineProps<{
  verdict: RowVerdict | Result['verdict'];
  stale?: boolean;
  /** Stands in for the verdict's own name. */
  word?: string;
  /** The word is left to screen readers. */
  compact?: boolean;
}>();

const LOOKS = {
  pass: { glyph: Check, tone: 'tone-pass' },
  fail: { glyph: X, tone: 'tone-fail' },
  vacuous: { glyph: CircleSlash, tone: 'tone-warn' },
  error: { glyph: TriangleAlert, tone: 'tone-fail' },
  info: { glyph: Info, tone: 'muted' },
  stale: { glyph: CircleDashed, tone: 'muted' },
};

const state = computed(() => (props.stale ? 'stale' : props.verdict));
const text = computed(() => (props.stale ? undefined : props.word) ?? state.value);
</script>

<template>
  <span
    class="verdict"
    :class="LOOKS[state].tone"
    :data-verdict="state"
    :role="compact ? 'img' : undefined"
    :aria-label="compact ? text : undefined"
  >
    <component :is="LOOKS[state].glyph" :stroke-width="2.5" aria-hidden="true" />
    <template v-if="!compact">{{ text }}</template>
  </span>
</template>

<style scoped>
.verdict {
  display: inline-flex;
  flex: none;
  align-items: center;
  gap: 4px;
  font-weight: 500;
}
.lucide {
  width: 13px;
  height: 13px;
}
</style>
