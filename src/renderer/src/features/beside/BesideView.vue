<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue';
import { computed, onMounted, onUnmounted, ref, useTemplateRef, watch, watchEffect } from 'vue';
import { fileName } from '../../../../core/errors';
import { setsLaunchKeys } from '../../../../core/protocol/beside';
import CommandButton from '../../components/CommandButton.vue';
import VerdictBadge from '../../components/VerdictBadge.vue';
import DiskNotice from '../../editor/DiskNotice.vue';
import { modelOf } from '../../editor/models';
import { EDITOR_OPTIONS, monaco } from '../../editor/monaco';
import { visible } from '../../format';
import { summaryOf } from '../../results/summary';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { useTableStore } from '../../stores/table';
import { useSanitizerStore } from '../sanitizer/store';
import { sideEditors } from './editors';
import LaunchFields from './LaunchFields.vue';
import { useBesideStore } from './store';

const beside = useBesideStore();
const documents = useDocumentStore();
const run = useRunStore();
const table = useTableStore();
const sanitizer = useSanitizerStore();
const host = useTemplateRef<HTMLElement>('host');

const showsKeys = ref(beside.side !== null && setsLaunchKeys(beside.side));
const resultB = computed(() => (beside.current ?? beside.shown)?.b.result);
const stages = computed(() =>
  [...new Set([beside.side?.stage, beside.side?.through].filter(Boolean))].join(' to '),
);

let editor: monaco.editor.IStandaloneDiffEditor | undefined;

onMounted(() => {
  const diff = monaco.editor.createDiffEditor(host.value as HTMLElement, {
    ...EDITOR_OPTIONS,
    lineDecorationsWidth: 14,
    originalEditable: true,
    useInlineViewWhenSpaceIsLimited: false,
    enableSplitViewResizing: false,
    renderOverviewRuler: false,
    renderIndicators: false,
    renderGutterMenu: false,
    renderMarginRevertIcon: false,
    ignoreTrimWhitespace: false,
  });
  editor = diff;
  const [a, b] = [diff.getOriginalEditor(), diff.getModifiedEditor()];
  sideEditors.value = { a, b };
  // The diff editor blanks the names of its sides whenever one of its options changes.
  for (const [letter, side] of Object.entries({ A: a, B: b })) {
    const name = () => side.updateOptions({ ariaLabel: `Text of side ${letter}` });
    side.onDidChangeConfiguration(name);
    name();
  }
  watch(
    [() => documents.all.get(beside.fileA ?? ''), () => documents.all.get(beside.fileB ?? '')],
    ([original, modified]) => {
      if (!original || !modified) return;
      diff.setModel({ original: modelOf(original), modified: modelOf(modified) });
      diff.revealFirstDiff();
      b.focus();
    },
    { immediate: true },
  );
  watchEffect(() => {
    if (!beside.destination) return;
    b.setPosition({ lineNumber: beside.destination.line, column: 1 });
    b.revealLineInCenter(beside.destination.line);
  });
});

onUnmounted(() => {
  sideEditors.value = undefined;
  editor?.setModel(null);
  editor?.dispose();
});
</script>

<template>
  <div class="stack">
    <div class="sides">
      <div class="bar" role="group" aria-label="Side A">
        <strong>A</strong>
        <VerdictBadge v-if="table.verdict" :verdict="table.verdict" :stale="run.stale" />
        <span class="ellipsis">{{ visible(fileName(beside.fileA ?? '')) }}</span>
        <span class="muted ellipsis">in {{ visible(stages) }}</span>
      </div>
      <div class="bar" role="group" aria-label="Side B" :aria-busy="!beside.current">
        <strong>B</strong>
        <VerdictBadge
          v-if="resultB"
          :verdict="sanitizer.failsB ? 'fail' : resultB.verdict"
          :stale="!beside.current"
        />
        <span class="title ellipsis">{{ visible(beside.open?.title ?? '') }}</span>
        <span class="muted grow ellipsis">
          <template v-if="beside.current && beside.current.b.result.verdict !== 'pass'">
            {{ summaryOf(beside.current.b.result, run.outline?.stepName ?? 'step') }}
          </template>
        </span>
        <button
          class="quiet"
          title="Give B its own defines, bindings or dispatch"
          :aria-expanded="showsKeys"
          @click="showsKeys = !showsKeys"
        >
          <SlidersHorizontal aria-hidden="true" /> Launch
        </button>
        <CommandButton command="beside.takeOver">Take Over</CommandButton>
      </div>
    </div>
    <DiskNotice v-if="beside.fileA" :path="beside.fileA" />
    <DiskNotice v-if="beside.fileB" :path="beside.fileB" />
    <LaunchFields v-if="showsKeys" />
    <div ref="host" class="texts grow" />
  </div>
</template>

<style scoped>
.sides {
  display: grid;
  flex: none;
  grid-template-columns: repeat(2, minmax(0, 1fr));
}
.bar + .bar {
  padding-right: 4px;
  border-left: 1px solid var(--line);
}
/* Red and green would say that A fails and B passes. */
.texts :deep(:is(.monaco-diff-editor, .monaco-editor)) {
  --changed-line: color-mix(in srgb, var(--accent) 8%, transparent);
  --changed-text: color-mix(in srgb, var(--accent) 14%, transparent);
  --vscode-diffEditor-insertedLineBackground: var(--changed-line);
  --vscode-diffEditor-removedLineBackground: var(--changed-line);
  --vscode-diffEditor-insertedTextBackground: var(--changed-text);
  --vscode-diffEditor-removedTextBackground: var(--changed-text);
  --vscode-diffEditor-diagonalFill: var(--line);
}
.title {
  flex: none;
  max-width: 40%;
}
</style>
