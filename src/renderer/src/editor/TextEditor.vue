<script setup lang="ts">
import { effectScope, onMounted, useTemplateRef, watch, watchEffect } from 'vue';
import { fileName } from '../../../core/errors';
import { ownTask } from '../own-task';
import { showError } from '../shell/dialogs';
import { contributed } from '../shell/feature';
import { useLayoutStore } from '../shell/layout';
import type { TextDocument } from '../stores/documents';
import { useTabStore } from '../stores/tabs';
import DiskNotice from './DiskNotice.vue';
import { mainEditor } from './front-editor';
import { decorations } from './marks';
import { modelOf, pathOf } from './models';
import { EDITOR_OPTIONS, monaco } from './monaco';
import UnreadNotice from './UnreadNotice.vue';

/** The model of such a text is made in one task, and shown in the next. */
const LONG_TEXT_CHARACTERS = 50_000;

const tabs = useTabStore();
const layout = useLayoutStore();
const host = useTemplateRef<HTMLElement>('host');

const viewStates = new WeakMap<
  monaco.editor.ITextModel,
  monaco.editor.ICodeEditorViewState | null
>();

function showText(editor: monaco.editor.IStandaloneCodeEditor, document: TextDocument): void {
  const [before, model] = [editor.getModel(), modelOf(document)];
  if (model === before) return;
  const hadFocus = editor.hasTextFocus();
  if (before) viewStates.set(before, editor.saveViewState());
  editor.setModel(model);
  editor.updateOptions({ ariaLabel: `Text of ${fileName(document.path)}` });
  editor.restoreViewState(viewStates.get(model) ?? null);
  if (hadFocus) editor.focus();
}

async function followTabs(editor: monaco.editor.IStandaloneCodeEditor): Promise<void> {
  if (tabs.document && tabs.document.text.length > LONG_TEXT_CHARACTERS) {
    modelOf(tabs.document);
    await ownTask();
  }
  const { document } = tabs;
  if (!document) return;
  showText(editor, document);
  if (tabs.destination?.file !== document.path) return;
  const { line, column = 1, focus } = tabs.destination;
  tabs.destination = undefined;
  // Its pane may just have been shown. It draws in the next frame.
  editor.layout(undefined, true);
  if (line !== undefined) {
    editor.setPosition({ lineNumber: line, column });
    editor.revealLineInCenterIfOutsideViewport(line, monaco.editor.ScrollType.Immediate);
  }
  if (focus) editor.focus();
}

// The editor lives as long as the page, and so does all that is set up here.
onMounted(async () => {
  await ownTask();
  const editor = monaco.editor.create(
    host.value as HTMLElement,
    {
      ...EDITOR_OPTIONS,
      model: null,
      tabSize: 2,
      wordBasedSuggestions: 'off',
      'bracketPairColorization.enabled': false,
    } as monaco.editor.IStandaloneEditorConstructionOptions,
  );
  watchEffect(() => editor.updateOptions({ wordWrap: layout.wrapsLines ? 'on' : 'off' }));
  await ownTask();
  if (tabs.document) modelOf(tabs.document);
  await ownTask();
  if (tabs.document) showText(editor, tabs.document);
  await ownTask();
  mainEditor.value = editor;
  watch([() => tabs.document, () => tabs.destination], () => followTabs(editor), { flush: 'post' });
  void followTabs(editor);

  editor.onMouseDown(({ target }) => {
    if (target.type !== monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN) return;
    const [path, { lineNumber }] = [pathOf(editor.getModel()), target.position];
    decorations.value
      .find(({ file, line, onGlyphClick }) => file === path && line === lineNumber && onGlyphClick)
      ?.onGlyphClick?.();
  });

  for (const load of contributed('editor')) {
    load()
      .then(({ default: setUp }) => effectScope(true).run(() => setUp({ monaco, editor })))
      .catch(showError);
  }
});
</script>

<template>
  <DiskNotice v-if="tabs.document" :path="tabs.document.path" />
  <UnreadNotice v-if="tabs.document" :path="tabs.document.path" />
  <div ref="host" class="grow" />
</template>
