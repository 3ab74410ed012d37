<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue';
import { computed } from 'vue';
import { fileName } from '../../../../core/errors';
import { invocationText } from '../../../../core/protocol/invocation-text';
import type { ProbeValue } from '../../../../core/protocol/probe';
import {
  repeatedSteppers,
  shownValue,
  stepperText,
  valueLabel,
  writerText,
} from '../../../../core/protocol/trace-view';
import FindingList from '../../components/FindingList.vue';
import IconButton from '../../components/IconButton.vue';
import { visible } from '../../format';
import { reveal } from './places';
import { useProbeStore, type Shown } from './store';

const props = defineProps<{ shown: Shown; index: number }>();

const probe = useProbeStore();

const trace = computed(() => props.shown.result?.trace);
const writer = computed(() => props.shown.result?.writers.at(0));
const otherInvocation = computed(() => {
  const { result } = props.shown;
  const traced = result?.trace?.invocation;
  const isWriter = traced?.global.join() === writer.value?.invocation.global.join();
  return result && traced && !isWriter ? invocationText(traced, result) : '';
});
const steppers = computed(
  () => trace.value && props.shown.view && repeatedSteppers(trace.value, props.shown.view),
);
/** The row's own stage may only check what an earlier one wrote. */
const otherStage = computed(() => {
  const { result, request } = props.shown;
  return result?.stage === request.stage ? undefined : result?.stage;
});

const valueFiles = computed(
  () => props.shown.view?.values.map(({ site }) => trace.value?.sites[site].file ?? '') ?? [],
);

/** The file of the value at this index, where it starts a run of lines and there are several files. */
function fileHeading(index: number): string | undefined {
  const files = valueFiles.value;
  const isFirst = files[index] !== files[index - 1] && files[0] !== files.at(-1);
  return isFirst ? visible(fileName(files[index])) : undefined;
}

function isPlotted({ site }: ProbeValue): boolean {
  const { side, subject } = probe.plotted ?? {};
  return (
    side === props.index && subject !== undefined && 'site' in subject && subject.site === site
  );
}

function togglePlot(value: ProbeValue): void {
  probe.plotted = isPlotted(value)
    ? undefined
    : { side: props.index, subject: { site: value.site } };
}
</script>

<template>
  <section class="side" :aria-label="`Probe ${shown.label}`.trim()">
    <p v-if="shown.label || shown.result?.element">
      <b v-if="shown.label">{{ shown.label }}: </b>
      <template v-if="otherStage">Stage "{{ visible(otherStage) }}". </template>
      {{ shown.result?.element && visible(writerText(shown.result)) }}
      <button v-if="writer" class="link" @click="reveal(writer)">
        {{ visible(fileName(writer.file)) }}:{{ writer.line }}
      </button>
    </p>
    <p v-if="otherInvocation" class="muted">
      The values are those of invocation {{ otherInvocation }}.
    </p>
    <FindingList :findings="shown.findings" />
    <template v-if="trace && shown.view">
      <div
        v-for="stepper in steppers"
        :key="stepper.scope"
        class="inline stepper"
        role="group"
        :aria-label="trace.scopes[stepper.scope].label"
      >
        <button class="link code ellipsis" @click="reveal(trace.scopes[stepper.scope])">
          {{ visible(trace.scopes[stepper.scope].label) }}
        </button>
        <IconButton
          :icon="ChevronLeft"
          label="Previous"
          :disabled="stepper.shown === 0"
          @click="probe.stepTo(index, stepper.scope, stepper.shown - 1)"
        />
        <input
          type="range"
          class="grow"
          :aria-label="`Step through ${trace.scopes[stepper.scope].label}`"
          :max="stepper.visits.length - 1"
          :value="stepper.shown"
          @input="
            probe.stepTo(index, stepper.scope, ($event.target as HTMLInputElement).valueAsNumber)
          "
        />
        <IconButton
          :icon="ChevronRight"
          label="Next"
          :disabled="stepper.shown === stepper.visits.length - 1"
          @click="probe.stepTo(index, stepper.scope, stepper.shown + 1)"
        />
        <span class="muted count">{{ stepperText(trace, stepper) }}</span>
      </div>
      <ul class="values" aria-label="Values">
        <template v-for="(value, at) in shown.view.values" :key="value.site">
          <li v-if="fileHeading(at)" class="muted ellipsis">{{ fileHeading(at) }}</li>
          <li class="inline">
            <button
              class="link line"
              :title="trace.sites[value.site].file"
              @click="reveal(trace.sites[value.site])"
            >
              {{ trace.sites[value.site].line }}
            </button>
            <button
              class="quiet grow code"
              title="Plot across the workgroup"
              :aria-pressed="isPlotted(value)"
              @click="togglePlot(value)"
            >
              <span class="name">{{ visible(valueLabel(trace, value)) }}</span>
              <span class="value ellipsis" :title="shownValue(value)">{{ shownValue(value) }}</span>
            </button>
          </li>
        </template>
      </ul>
    </template>
  </section>
</template>

<style scoped>
.side {
  display: flex;
  flex-direction: column;
  gap: 4px;
  padding: 8px 10px;
}
.side + .side {
  border-left: 1px solid var(--line);
}
.code {
  font: 12px var(--mono);
}
.stepper {
  gap: 2px;
}
.stepper .link {
  display: block;
  flex: 0 10 14ch;
  min-width: 5ch;
  text-align: left;
}
.stepper input {
  flex: 1 0 48px;
  min-width: 0;
}
.count {
  flex: 0 10 19ch;
  text-align: right;
  white-space: nowrap;
}
.values {
  list-style: none;
}
.line {
  justify-content: end;
  width: 4ch;
}
.values .quiet {
  justify-content: start;
}
.name {
  flex: none;
  min-width: min(16ch, 40%);
  text-align: left;
}
#app [aria-pressed='true'] {
  background: var(--selection);
}
</style>
