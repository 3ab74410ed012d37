<script setup lang="ts">
import { computed } from 'vue';
import { fileName } from '../../../core/errors';
import { visible } from '../format';
import { isDirty, isInConflict, useDocumentStore } from '../stores/documents';

const { path } = defineProps<{ path: string }>();

const documents = useDocumentStore();

const document = computed(() => documents.all.get(path));
const name = computed(() => fileName(path));
</script>

<template>
  <div v-if="document?.lost" class="bar" role="alert">
    <span class="tone-warn grow">
      {{ visible(document.lost.problem ?? `${name} was deleted or moved on disk.`) }}
      <template v-if="isDirty(document)">The text below is in no file.</template>
    </span>
    <button v-if="!isDirty(document)" @click="documents.setText(path, document.lost.text)">
      Bring Its Text Back
    </button>
  </div>
  <div v-else-if="document && isInConflict(document)" class="bar" role="alert">
    <span class="tone-warn grow ellipsis">{{ visible(name) }} changed on disk.</span>
    <button @click="documents.keepMine(document)">Keep My Edits</button>
    <button @click="documents.revert(path)">Load from Disk</button>
  </div>
</template>
