<script setup lang="ts">
import { Cpu, Gpu } from '@lucide/vue';
import { computed } from 'vue';
import CommandButton from '../../components/CommandButton.vue';
import { duration, visible } from '../../format';
import { useRunStore } from '../../stores/run';
import { useTabStore } from '../../stores/tabs';

const run = useRunStore();
const tabs = useTabStore();

const adapter = computed(() => run.last?.result.adapter ?? run.lastWithRows?.result.adapter);
</script>

<template>
  <span v-if="run.running">Running…</span>
  <span v-else-if="run.last?.elapsedMs && !tabs.isApart"
    >Ran in {{ duration(run.last.elapsedMs) }}</span
  >
  <CommandButton command="run.adapter" class="quiet">
    <component :is="adapter?.software ? Cpu : Gpu" aria-hidden="true" />
    {{ visible(adapter?.name ?? run.adapter.name ?? 'Adapter') }}
    <template v-if="run.adapter.host">on {{ visible(run.adapter.host) }} </template>
    <template v-if="adapter?.software">· software</template>
  </CommandButton>
</template>
