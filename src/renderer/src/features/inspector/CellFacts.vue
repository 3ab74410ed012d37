<script setup lang="ts">
import { Copy } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { fileName } from '../../../../core/errors';
import type { CellDetail } from '../../../../core/protocol/capture';
import { countText, valueText } from '../../../../core/protocol/number-text';
import { elementCount } from '../../../../core/tensor/tensor';
import IconButton from '../../components/IconButton.vue';
import LazyInput from '../../components/LazyInput.vue';
import { visible } from '../../format';
import type { Cursor } from './cursor';

const { cursor, detail, path } = defineProps<{
  cursor: Cursor;
  detail?: CellDetail;
  /** The capture's own file, which need not be named again. */
  path: string;
}>();
defineEmits<{ copy: [] }>();

const refused = ref<string>();
watch(
  () => cursor.index,
  () => (refused.value = undefined),
);

/** Takes an index as Python writes it, where -1 is the last, or one position in C order. */
function goTo(text: string): void {
  const numbers = text
    .split(/[\s,()[\]]+/)
    .filter(Boolean)
    .map(Number);
  const sizes = numbers.length === 1 ? [elementCount(cursor.shape)] : cursor.shape;
  const index = numbers.map((at, axis) => (at < 0 ? at + sizes[axis] : at));
  const fits =
    index.length === sizes.length &&
    index.every((at, axis) => Number.isInteger(at) && at >= 0 && at < sizes[axis]);
  if (!fits) refused.value = text;
  else if (index.length === 1) cursor.moveTo(index[0]);
  else cursor.setIndex(index);
}

const facts = computed(() => {
  if (!detail) return [];
  const { bits, fields, block, stored } = detail;
  const isElsewhere = stored && fileName(stored.file) !== fileName(path);
  return Object.entries({
    Position: countText(cursor.flat),
    Bits: bits,
    Sign: fields?.[0],
    Exponent: fields?.[1],
    Mantissa: fields?.[2],
    Byte: stored && `${countText(stored.byteOffset)} (0x${stored.byteOffset.toString(16)})`,
    Of: isElsewhere && `${visible(fileName(stored.file))}${stored.isInflated ? ', inflated' : ''}`,
    Block: block && `${countText(block.index)}, element ${block.element}`,
    Code: block && `${block.code} (0b${block.code.toString(2).padStart(block.codeBits, '0')})`,
    Level: block && valueText(block.level),
    Scale: block && valueText(block.scale),
    Offset: block?.offset !== undefined && valueText(block.offset),
  }).filter(([, text]) => text);
});

const ABOUT: Partial<Record<string, string>> = {
  Position: 'Counted in C order',
  Byte: 'The offset in the file',
  Level: 'What the code stands for: value = scale × level + offset',
};
</script>

<template>
  <div role="group" aria-label="Selected element">
    <dl>
      <dt>Index</dt>
      <dd>
        <LazyInput
          class="mono"
          name="element-index"
          aria-label="Index"
          :aria-invalid="refused !== undefined"
          :model-value="refused ?? cursor.index.join(', ')"
          @update:model-value="goTo"
        />
        <p v-if="refused !== undefined" class="tone-fail note" role="alert">
          The shape is [{{ cursor.shape.join(', ') }}].
        </p>
      </dd>
      <dt>Value</dt>
      <dd class="inline">
        <strong class="mono grow">{{ detail?.text }}</strong>
        <IconButton :icon="Copy" label="Copy the value" @click="$emit('copy')" />
      </dd>
      <template v-for="[name, text] in facts" :key="name">
        <dt :title="ABOUT[name]">{{ name }}</dt>
        <dd class="mono">{{ text }}</dd>
      </template>
    </dl>
  </div>
</template>

<style scoped>
div {
  overflow: auto;
}
dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  align-content: start;
  align-items: baseline;
  gap: 1px 8px;
  overflow-wrap: anywhere;
}
dt {
  color: var(--muted);
  font-size: 12px;
}
dt:nth-of-type(-n + 2),
dd:nth-of-type(-n + 2) {
  align-self: center;
}
input {
  width: 100%;
}
</style>
