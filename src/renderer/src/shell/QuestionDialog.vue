<script setup lang="ts">
import ModalDialog from '../components/ModalDialog.vue';
import { visible } from '../format';
import type { questions } from './dialogs';

defineProps<{ question: (typeof questions)[number] }>();
</script>

<template>
  <ModalDialog :title="visible(question.title)" :width-px="500" @close="question.answer()">
    <p v-for="(line, index) in question.lines" :key="index">{{ visible(line) }}</p>
    <template #actions>
      <button
        v-for="(choice, index) in question.choices"
        :key="choice"
        :class="{ primary: index === 0 }"
        @click="question.answer(choice)"
      >
        {{ choice }}
      </button>
      <button @click="question.answer()">
        {{ question.choices?.length ? 'Cancel' : 'Close' }}
      </button>
    </template>
  </ModalDialog>
</template>
