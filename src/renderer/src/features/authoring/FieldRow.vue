<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue';
import type { FormField } from '../../../../core/protocol/authoring';
import { visible } from '../../format';
import { useFormStore } from './store';

const { field } = defineProps<{ field: FormField }>();

const store = useFormStore();
const id = useId();
const error = ref('');
const typed = ref(field.text);
watch(
  () => field.text,
  (text) => (typed.value = text),
);

const name = computed(() =>
  visible(field.section === 'Tensors' ? `${field.label} ${field.about ?? ''}` : field.label),
);
const hint = computed(() => (field.state === 'guess' ? field.note : undefined));

async function set(text?: string): Promise<void> {
  error.value = await store.edit({ values: [{ path: field.path, text }] }).then(
    () => '',
    (reason: unknown) => (reason as Error).message,
  );
}

const isOn = computed({
  get: () => typed.value === 'true' || (field.state !== 'unset' && typed.value !== 'false'),
  set: (on) => void set((typed.value = String(on))),
});

/** The list shows every dump, which a datalist would filter by the text. */
function pick({ target }: Event): void {
  const select = target as HTMLSelectElement;
  void set((typed.value = select.value));
  if (field.control !== 'choice') select.value = '';
}
</script>

<template>
  <div v-if="field.control === 'switch'" class="inline switch" :class="field.state">
    <input :id="id" v-model="isOn" type="checkbox" />
    <label :for="id" class="mono ellipsis">{{ name }}</label>
    <span v-if="field.state === 'guess'" class="tone-warn note" :title="visible(field.note ?? '')"
      >guess</span
    >
  </div>
  <div v-else class="row" :class="field.state" role="group" :aria-label="name">
    <label :for="id" class="ellipsis" :title="name">
      <span class="mono">{{ visible(field.label) }}</span>
      <span class="muted note about">{{ visible(field.about ?? '') }}</span>
    </label>
    <select v-if="field.control === 'choice'" :id="id" aria-invalid="true" @change="pick">
      <option value="" disabled selected>Choose the switch that declares it</option>
      <option v-for="{ text } in field.options" :key="text">{{ text }}</option>
    </select>
    <span v-else class="control">
      <input
        :id="id"
        v-model="typed"
        class="mono"
        spellcheck="false"
        :aria-invalid="field.state === 'missing' || error !== ''"
        :placeholder="field.note === field.about ? '' : visible(field.note ?? '')"
        @change="set(typed)"
      />
      <select
        v-if="field.options?.length"
        class="options"
        :aria-label="`Choices for ${name}`"
        @change="pick"
      >
        <option value="" hidden />
        <option v-for="{ label, text } in field.options" :key="text" :value="text">
          {{ visible(label) }}
        </option>
      </select>
    </span>
    <button
      v-if="field.state === 'guess'"
      type="button"
      class="link mark"
      :title="`A guess: ${visible(field.note ?? '')}. Click to confirm it.`"
      :aria-label="`Confirm the guess for ${name}`"
      @click="set()"
    >
      <span class="tone-warn">guess</span> confirm
    </button>
    <span v-else class="mark tone-fail">{{ field.state === 'missing' ? 'missing' : '' }}</span>
    <p v-if="error" class="under tone-fail note" role="alert">{{ visible(error) }}</p>
    <p v-else-if="field.result ?? hint" class="under muted note ellipsis">
      {{ visible([field.result, hint].filter(Boolean).join(' · ')) }}
    </p>
  </div>
</template>

<style scoped>
.row {
  display: grid;
  grid-template-columns: minmax(120px, 2fr) minmax(0, 5fr) 88px;
  align-items: center;
  gap: 0 8px;
  padding: 2px 0;
}
.about {
  margin-left: 6px;
}
.control {
  display: flex;
  gap: 2px;
}
.control input {
  flex: 1;
  min-width: 0;
}
.options {
  flex: none;
  width: 22px;
  padding: 0;
}
.guess input {
  border-style: dashed;
  border-color: var(--warn);
}
.mark {
  gap: 6px;
  font-size: 12px;
}
button.mark:hover {
  text-decoration: none;
}
.under {
  grid-column: 2 / -1;
  padding-left: 9px;
}
.switch {
  height: var(--row);
  gap: 6px;
}
</style>
