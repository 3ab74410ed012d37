<script setup lang="ts">
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui';
import { onUnmounted } from 'vue';

// Open for as long as it is mounted: put `v-if` on it.
const { widthPx = 460 } = defineProps<{ title: string; widthPx?: number }>();
const emit = defineEmits<{ close: [] }>();

const opener = document.activeElement;
onUnmounted(() => {
  if (opener instanceof HTMLElement && !document.querySelector('.dialog')) opener.focus();
});
</script>

<template>
  <DialogRoot open @update:open="emit('close')">
    <DialogPortal>
      <DialogOverlay class="dialog-overlay" />
      <DialogContent
        class="dialog stack"
        :style="{ width: `${widthPx}px` }"
        :aria-describedby="undefined"
        aria-modal="true"
        @close-auto-focus.prevent
      >
        <DialogTitle class="dialog-title">{{ title }}</DialogTitle>
        <div class="dialog-body stack"><slot /></div>
        <div v-if="$slots.actions" class="dialog-actions inline"><slot name="actions" /></div>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>

<style>
.dialog-overlay {
  position: fixed;
  z-index: 100;
  inset: 0;
  background: #0005;
}
.dialog {
  position: fixed;
  z-index: 101;
  top: 10vh;
  left: 50%;
  max-width: 92vw;
  max-height: 82vh;
  border: 1px solid var(--control-line);
  border-radius: 8px;
  outline: none;
  background: var(--surface);
  box-shadow: 0 12px 40px #0005;
  translate: -50%;
}
.dialog-title {
  padding: 14px 16px 8px;
  font-size: 14px;
  overflow-wrap: anywhere;
}
.dialog-body {
  gap: 8px;
  padding: 2px 16px 16px;
  overflow: auto;
  overflow-wrap: anywhere;
}
.dialog-actions {
  justify-content: end;
  padding: 0 16px 14px;
}
</style>
