<script setup lang="ts">
import { ref, watch } from 'vue';
import { mainEditor } from '../../editor/front-editor';
import { useTabStore } from '../../stores/tabs';

const tabs = useTabStore();

const place = ref('');
watch(mainEditor, (editor) => {
  const update = () => {
    const position = editor?.getPosition();
    place.value = position ? `Line ${position.lineNumber}, column ${position.column}` : '';
  };
  editor?.onDidChangeCursorPosition(update);
  editor?.onDidChangeModel(update);
  update();
});
</script>

<template>
  <span v-if="tabs.document" class="cursor">{{ place }}</span>
</template>

<style scoped>
.cursor {
  order: 1;
  min-width: 120px;
  padding-right: 4px;
  text-align: right;
}
</style>
