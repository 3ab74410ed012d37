<script setup lang="ts">
import { computed } from 'vue';
import type { Jump } from '../../../../core/diff/largest-jump';
import type { DiffResult } from '../../../../core/protocol/diff';
import { figureText } from '../../../../core/protocol/number-text';
import { errorText } from '../../../../core/report/unmeasured';
import { visible } from '../../format';
import { useTableStore } from '../../stores/table';
import { agreementText, noJumpText } from './landmarks';

const { result } = defineProps<{ result: DiffResult; jumps: Jump[] }>();

const table = useTableStore();

const firstFailure = computed(() => table.failures.at(0));
const noJump = computed(() => noJumpText(result));

const selected = computed(() => {
  const row = result.rows.at(table.selectedIndex);
  return row && agreementText(row);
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
            errorText(result.rows[firstFailure])
          }}</span>
        </dd>
        <dt class="muted">Largest jump</dt>
        <dd v-for="{ row, tensor, from, to } in jumps" :key="row" class="inline">
          <button class="link" @click="table.select(row)">
            <span class="ellipsis">{{ visible(tensor) }}</span>
          </button>
          <span>{{ figureText(from) }} → {{ figureText(to) }}</span>
        </dd>
        <dd v-if="jumps.length === 0" class="muted">{{ noJump }}</dd>
      </template>
      <dt class="muted">{{ result.rows.length > 1 ? 'Selected' : 'Agreement' }}</dt>
      <dd>{{ selected }}</dd>
    </dl>
  </div>
</template>

<style scoped>
dd {
  grid-column: 2;
}
.link {
  flex: 0 1 auto;
  min-width: 0;
}
.inline {
  white-space: nowrap;
}
</style>
