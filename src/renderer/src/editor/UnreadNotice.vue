<script setup lang="ts">
import { computed } from 'vue';
import { fileName } from '../../../core/errors';
import { visible } from '../format';
import { useCaseFileStore } from '../stores/case-files';
import { useRunStore } from '../stores/run';
import { useTabStore } from '../stores/tabs';

const { path } = defineProps<{ path: string }>();

const run = useRunStore();
const tabs = useTabStore();
const caseFiles = useCaseFileStore();

const namesake = computed(() =>
  run.outline?.textFiles.find((file) => fileName(file) === fileName(path)),
);
</script>

<template>
  <div v-if="caseFiles.unread.includes(path)" class="bar" role="alert">
    <span class="tone-warn grow">Not run: the case does not read this file.</span>
    <button v-if="namesake" :title="visible(namesake)" @click="tabs.openText({ file: namesake })">
      Open the Case's {{ visible(fileName(namesake)) }}
    </button>
  </div>
</template>
