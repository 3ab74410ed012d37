<script setup lang="ts">
import { computed } from 'vue';
import { invocationText } from '../../../../core/protocol/invocation-text';
import CommandButton from '../../components/CommandButton.vue';
import { useProbeStore } from './store';

const probe = useProbeStore();

const text = computed(() => {
  const first = probe.sides.at(0);
  if (!first) return probe.pending ? 'tracing…' : 'waiting';
  const { result } = first;
  if (!result) return 'not possible here';
  return result.trace
    ? `invocation ${invocationText(result.trace.invocation, result)}`
    : 'nothing wrote it';
});
</script>

<template>
  <CommandButton v-if="probe.isOn" command="probe.show" class="quiet"
    >Probe: {{ text }}</CommandButton
  >
</template>
