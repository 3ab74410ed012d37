<script setup lang="ts">
import { reactive } from 'vue';
import { DTYPE_NAMES, isDtype } from '../../../../core/dtypes';
import type { DiffRequest } from '../../../../core/protocol/diff';
import type { Limits } from '../../../../core/protocol/limits';
import { limitText } from '../../../../core/protocol/number-text';
import FormField from '../../components/FormField.vue';
import LazyInput from '../../components/LazyInput.vue';

const { request } = defineProps<{ request: DiffRequest }>();
const emit = defineEmits<{ change: [part: Partial<DiffRequest>] }>();

const NUMBERS = { relL1: 'Rel. L1', atol: 'atol', rtol: 'rtol', ulp: 'ULP', nmse: 'NMSE' } as const;
const SWITCHES = [
  { key: 'exact', on: true, label: 'Same bits' },
  { key: 'preset', on: 'torch', label: "PyTorch's limits" },
  { key: 'nonFinite', on: 'match', label: 'Accept matching NaN and Inf' },
] as const;
const PATTERNS = [
  { key: 'map', label: 'Pair names (got=reference)', example: 'blk.*.out=layers.*' },
  { key: 'only', label: 'Only', example: '*.attn*' },
  { key: 'ignore', label: 'Ignore', example: '*.bias, mask' },
] as const;

/** Text that is no limit stays in its field, marked, and the limit stays as it was. */
const refused = reactive<Partial<Record<keyof Limits, string>>>({});

const setLimit = (key: keyof Limits, value: unknown) =>
  emit('change', { limits: { ...request.limits, [key]: value } });

function numberText(key: keyof typeof NUMBERS): string {
  const value = request.limits?.[key];
  return refused[key] ?? (value === undefined ? '' : limitText(value));
}

function setNumber(key: keyof Limits, text: string): void {
  const value = text.trim() === '' ? undefined : Number(text);
  const isLimit = value === undefined || (Number.isFinite(value) && value >= 0);
  refused[key] = isLimit ? undefined : text;
  if (isLimit) setLimit(key, value);
}

function setPatterns(key: string, text: string): void {
  const patterns = text.split(',').flatMap((pattern) => pattern.trim() || []);
  emit('change', { [key]: patterns.length > 0 ? patterns : undefined });
}

const inputOf = (event: Event) => event.target as HTMLInputElement;

function setRaw(event: Event): void {
  const dtype = inputOf(event).value;
  emit('change', { raw: isDtype(dtype) ? { dtype } : undefined });
}
</script>

<template>
  <form class="settings" aria-label="Limits and pairing" @submit.prevent>
    <FormField label="Precision">
      <select
        :value="request.limits?.precision ?? ''"
        @change="setLimit('precision', inputOf($event).value || undefined)"
      >
        <option value="">by type</option>
        <option v-for="name in ['f32', 'f16', 'bf16', 'q8']" :key="name">{{ name }}</option>
      </select>
    </FormField>
    <FormField
      v-for="(label, key) in NUMBERS"
      :key="key"
      :label="label"
      :error="refused[key] && 'Write it like 1.5e-3'"
    >
      <LazyInput
        :model-value="numberText(key)"
        :aria-invalid="refused[key] !== undefined"
        @update:model-value="setNumber(key, $event)"
      />
    </FormField>
    <div class="switches inline">
      <label v-for="{ key, on, label } in SWITCHES" :key="key" class="inline">
        <input
          type="checkbox"
          :checked="request.limits?.[key] === on"
          @change="setLimit(key, inputOf($event).checked ? on : undefined)"
        />
        {{ label }}
      </label>
    </div>
    <FormField v-for="{ key, label, example } in PATTERNS" :key="key" :class="key" :label="label">
      <LazyInput
        :model-value="request[key]?.join(', ') ?? ''"
        :placeholder="`e.g. ${example}`"
        @update:model-value="setPatterns(key, $event)"
      />
    </FormField>
    <FormField class="raw" label="Headerless files">
      <select :value="request.raw?.dtype ?? ''" @change="setRaw">
        <option value="">no type</option>
        <option v-for="name in DTYPE_NAMES" :key="name">{{ name }}</option>
      </select>
    </FormField>
  </form>
</template>

<style scoped>
.settings {
  display: grid;
  grid-template-columns: minmax(76px, 1fr) repeat(5, minmax(0, 1fr));
  gap: 8px;
  border-top: 1px solid var(--line);
  background: var(--panel);
}
select {
  padding: 0 2px;
}
.switches {
  flex-wrap: wrap;
  grid-column: 1 / -1;
  gap: 4px 16px;
}
.map {
  grid-column: span 4;
}
.raw {
  grid-area: 3 / 5 / auto / span 2;
}
.only,
.ignore {
  grid-column: span 3;
}
</style>
