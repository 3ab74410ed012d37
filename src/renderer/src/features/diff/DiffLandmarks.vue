<script setup lang="ts">
import { computed } from 'vue';
import type { DiffResult } from '../../../../core/protocol/diff';
import { countOf, countText, figureText, percentText } from '../../../../core/protocol/number-text';
import { brief, visible } from '../../format';
import { useTableStore } from '../../stores/table';

const { result } = defineProps<{ result: DiffResult }>();

const table = useTableStore();

const firstFailure = computed(() => table.failures.at(0));

const selected = computed(() => {
  const row = result.rows.at(table.selectedIndex);
  if (!row) return '';
  const { refTensor, cosine, maxUlp, logits } = row;
  const facts = [
    refTensor !== undefined && `against ${visible(refTensor)}`,
    cosine !== undefined && `cosine ${Number(cosine).toFixed(7)}`,
    maxUlp !== undefined && `up to ${brief(Number(maxUlp))} ULP`,
    logits &&
      `argmax agrees on ${countText(logits.argmaxAgree)} of ${countOf(logits.lines, 'line')}`,
    logits && `top ${logits.k} overlap ${percentText(logits.topKOverlap)}`,
  ];
  return facts.filter(Boolean).join(', ');
});
</script>

<template>
  <div role="group" aria-label="Landmarks">
    <dl>
      <template v-if="result.rows.length > 1">
        <dt class="muted">First failure</dt>
        <dd v-if="firstFailure === undefined" class="muted">none</dd>
        <dd v-else class="inline">
          <button class="link" @click="table.select(firstFailure)">
            <span class="ellipsis">{{ visible(result.rows[firstFailure].tensor) }}</span>
          </button>
          <span v-if="result.rows[firstFailure].count">{{
            figureText(result.rows[firstFailure].relL1)
          }}</span>
        </dd>
        <dt class="muted">Largest jump</dt>
        <dd v-if="result.largestJump" class="inline">
          <button class="link" @click="table.select(result.largestJump.row)">
            <span class="ellipsis">{{ visible(result.largestJump.tensor) }}</span>
          </button>
          <span
            >{{ figureText(result.largestJump.from) }} →
            {{ figureText(result.largestJump.to) }}</span
          >
        </dd>
        <dd v-else class="muted">none: the error never doubles</dd>
      </template>
      <dt class="muted">{{ result.rows.length > 1 ? 'Selected' : 'Agreement' }}</dt>
      <dd>{{ selected }}</dd>
    </dl>
  </div>
</template>

<style scoped>
.link {
  flex: 0 1 auto;
  min-width: 0;
}
.inline {
  white-space: nowrap;
}
</style>
