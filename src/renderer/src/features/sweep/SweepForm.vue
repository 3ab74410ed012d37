<script setup lang="ts">
import { Plus, X } from '@lucide/vue';
import { computed, onMounted, watch } from 'vue';
import { HARD_INPUTS } from '../../../../core/protocol/sweep';
import IconButton from '../../components/IconButton.vue';
import { visible } from '../../format';
import { useLayoutStore } from '../../shell/layout';
import { useRunStore } from '../../stores/run';
import { useSweepStore } from './store';

const run = useRunStore();
const store = useSweepStore();

const params = computed(() => run.outline?.params ?? {});
const unused = computed(() =>
  Object.keys(params.value).filter((name) => store.form.ranges.every((it) => it.name !== name)),
);

function addRange(): void {
  const name = unused.value.find((it) => typeof params.value[it] === 'number') ?? unused.value[0];
  store.form.ranges.push({ name, text: '' });
}

watch(
  [() => store.form, params],
  () => store.form.ranges.length === 0 && unused.value.length > 0 && addRange(),
  { immediate: true },
);
onMounted(() => useLayoutStore().focus('centre'));
</script>

<template>
  <form class="stack" aria-label="Sweep" @submit.prevent="store.sweep">
    <div v-for="(range, index) in store.form.ranges" :key="index" class="inline">
      <select v-model="range.name" :aria-label="`Param ${index + 1}`">
        <option v-for="name in [range.name, ...unused]" :key="name" :value="name">
          {{ visible(name) }}
        </option>
      </select>
      <input
        v-model="range.text"
        class="grow"
        data-first-focus
        placeholder="1..300, or 32..1024:32, or a,b,c"
        spellcheck="false"
        :aria-label="`Range of ${visible(range.name)}`"
      />
      <IconButton
        v-if="index > 0"
        :icon="X"
        :label="`Remove ${visible(range.name)}`"
        @click="store.form.ranges.splice(index, 1)"
      />
      <IconButton
        v-else
        :icon="Plus"
        label="Add a param"
        :disabled="unused.length === 0"
        @click="addRange"
      />
    </div>
    <div class="inline choices" role="group" aria-label="Hard inputs">
      <span class="muted lead">Hard inputs</span>
      <label v-for="kind in HARD_INPUTS" :key="kind" class="inline">
        <input v-model="store.form.inputs" type="checkbox" :value="kind" />{{ kind }}
      </label>
    </div>
    <div class="inline choices">
      <label class="inline seeds">
        <span class="muted lead">Seeds</span>
        <input v-model.number="store.form.seeds" type="number" min="1" />
      </label>
      <label class="inline">
        <input v-model="store.form.everyAdapter" type="checkbox" />Every adapter
      </label>
      <label class="inline grow">
        <input v-model="store.form.sanitize" type="checkbox" />Sanitize
      </label>
      <button class="primary" :disabled="store.running">Sweep</button>
    </div>
  </form>
</template>

<style scoped>
form {
  gap: 6px;
}
select,
.lead {
  flex: 0 0 96px;
  min-width: 0;
}
input.grow {
  min-height: var(--row);
}
.choices {
  flex-wrap: wrap;
  row-gap: 4px;
}
label {
  gap: 4px;
  min-width: max-content;
}
.seeds {
  gap: 8px;
}
[type='number'] {
  width: 64px;
}
</style>
