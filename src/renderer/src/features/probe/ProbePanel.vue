<script setup lang="ts">
import { X } from '@lucide/vue';
import { computed, ref, watch } from 'vue';
import { lastPlace } from '../../../../core/protocol/trace-view';
import IconButton from '../../components/IconButton.vue';
import { showError } from '../../shell/dialogs';
import { useDocumentStore } from '../../stores/documents';
import { cursor } from './places';
import ProbePlot from './ProbePlot.vue';
import ProbeSide from './ProbeSide.vue';
import { useProbeStore } from './store';

const probe = useProbeStore();

const typed = ref('');
const expression = ref('');
const traced = computed(() => probe.sides.at(0)?.result?.trace?.invocation.global);
const ids = computed(() => typed.value.match(/[^\s,[\]()]+/g)?.map(Number) ?? []);
const isValid = computed(() => ids.value.length <= 3 && ids.value.every(Number.isInteger));

const hasNobody = computed(
  () => !probe.isOn || (!probe.picked && probe.sides.length > 0 && !traced.value),
);

watch(
  [traced, hasNobody],
  ([global, isEmpty]) => {
    if (global) typed.value = global.join(', ').replace(/(, 0)+$/, '');
    else if (isEmpty) typed.value = '';
  },
  { immediate: true },
);

function pick(): void {
  if (isValid.value) probe.picked = ids.value.length > 0 ? ids.value : undefined;
}

function move(offset: number): void {
  const [x, ...rest] = traced.value ?? [0];
  probe.picked = [Math.max(0, x + offset), ...rest];
}

/** At the cursor where the editor shows a file of the kernel, and otherwise at the store. */
function plotExpression(): void {
  const at = cursor();
  const side = at && at.side < probe.sides.length ? at.side : 0;
  const { result } = probe.sides.at(side) ?? {};
  if (!result?.trace) return;
  const inFront = result.trace.sites.find(({ file }) => file === at?.file);
  const { file, line } =
    at && inFront ? { ...inFront, line: at.line } : lastPlace(result, result.trace);
  const subject = { expression: expression.value.trim(), file, line };
  // Only a text that the window holds shows how a change on disk moves the line.
  useDocumentStore().load(file).catch(showError);
  probe.plotted = subject.expression === '' ? undefined : { side, subject };
}
</script>

<template>
  <div class="stack grow" :aria-busy="probe.pending">
    <div class="bar">
      <label class="inline">
        <span class="caption">Invocation</span>
        <input
          v-model="typed"
          class="ids"
          data-first-focus
          placeholder="x, y, z"
          title="A global_invocation_id. The arrow keys move to its neighbours."
          :aria-invalid="!isValid"
          @keydown.enter="pick"
          @keydown.up.prevent="move(1)"
          @keydown.down.prevent="move(-1)"
        />
      </label>
      <input
        v-model="expression"
        class="grow expression"
        aria-label="Expression to plot"
        placeholder="Plot an expression at the cursor’s line"
        spellcheck="false"
        :disabled="!traced"
        @keydown.enter="plotExpression"
      />
      <IconButton :icon="X" label="Hide values" :disabled="!probe.isOn" @click="probe.clear()" />
    </div>
    <p v-if="!probe.isOn" class="empty">
      Click an element under Errors to see which invocation wrote it, or type an invocation above.
    </p>
    <p v-else-if="probe.sides.length === 0" class="empty">
      {{ probe.pending ? 'Tracing…' : 'The values return once the case runs.' }}
    </p>
    <template v-else>
      <div class="sides grow">
        <ProbeSide v-for="(shown, index) in probe.sides" :key="index" :shown :index />
      </div>
      <ProbePlot v-if="probe.plotted" />
    </template>
  </div>
</template>

<style scoped>
.ids {
  width: 9ch;
  box-sizing: content-box;
}
#app .expression,
#app .ids {
  min-height: 22px;
}
.expression:not(:placeholder-shown) {
  font-family: var(--mono);
}
.sides {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  overflow: auto;
}
</style>
