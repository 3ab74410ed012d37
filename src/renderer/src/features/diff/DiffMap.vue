<script setup lang="ts">
import FindingList from '../../components/FindingList.vue';
import ErrorMap from '../evidence/ErrorMap.vue';
import { useEvidence } from '../evidence/use-evidence';

const evidence = useEvidence();
</script>

<template>
  <ErrorMap v-if="evidence.value" v-bind="evidence.value" />
  <figure v-else class="empty" :aria-busy="evidence.pending">
    <FindingList :findings="evidence.findings" />
  </figure>
</template>
