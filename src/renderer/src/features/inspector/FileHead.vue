<script setup lang="ts">
import { computed } from 'vue';
import { countOf } from '../../../../core/protocol/number-text';
import { brief } from '../../format';

const WORDS = 8;

const { size, bytes } = defineProps<{ size: number; bytes: Uint8Array }>();

/** A header shows as small integers, and data as ordinary floats. */
const lines = computed(() => {
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  const offsets = Array.from({ length: Math.min(WORDS, bytes.length >> 2) }, (_, word) => 4 * word);
  return {
    offset: offsets,
    bytes: offsets.map((at) => view.getUint32(at).toString(16).padStart(8, '0')),
    i32: offsets.map((at) => view.getInt32(at, true)),
    f32: offsets.map((at) => brief(view.getFloat32(at, true))),
  };
});
</script>

<template>
  <p class="muted">The file holds {{ countOf(size, 'byte') }}, which start with:</p>
  <table class="mono" aria-label="First bytes">
    <tr v-for="(texts, name) in lines" :key="name" :class="{ muted: name === 'offset' }">
      <th class="muted" scope="row">{{ name }}</th>
      <td v-for="(text, word) in texts" :key="word">{{ text }}</td>
    </tr>
  </table>
</template>

<style scoped>
table {
  padding: 4px 6px;
  border-radius: 4px;
  background: var(--panel);
  font-size: 11px;
  white-space: nowrap;
}
th {
  font-weight: 400;
  text-align: left;
}
td {
  text-align: right;
}
</style>
