<script setup lang="ts">
import { brief } from '../../format';
import { palette } from '../../theme/palette';
import { colorsOf } from './colors';
import type { ColorScale, PixelClass } from './types';

defineProps<{ scale: ColorScale }>();

const fill = (kind: PixelClass) => ({
  background: `linear-gradient(to right, ${colorsOf(kind, palette.value).join(', ')})`,
});
</script>

<template>
  <div class="legend muted">
    <span v-for="kind in scale.classes" :key="kind.label" class="entry">
      <template v-if="'ramp' in kind">
        <span class="name">{{ kind.label }}</span>
        {{ brief(scale.min) }} <i class="ramp" :style="fill(kind)" /> {{ brief(scale.max) }}
      </template>
      <template v-else><i :style="fill(kind)" /> {{ kind.label }}</template>
    </span>
    <span class="entry"><i class="non-finite" /> NaN, Inf</span>
  </div>
</template>

<style scoped>
.legend {
  display: flex;
  flex-wrap: wrap;
  gap: 0 14px;
  font-size: 11px;
}
.entry {
  display: flex;
  align-items: center;
  gap: 4px;
}
.name {
  color: var(--text);
}
i {
  width: 9px;
  height: 9px;
  outline: 1px solid var(--line);
}
.ramp {
  width: 44px;
}
.non-finite {
  background: var(--non-finite);
}
</style>
