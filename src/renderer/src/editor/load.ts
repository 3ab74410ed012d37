import { defineAsyncComponent, type Component } from 'vue';
import { ownTask } from '../own-task';

/**
 * One import runs all the modules that it reaches in one task, and Monaco's would freeze the page.
 * So its layers are loaded from the bottom up, and then the features that the window offers.
 */
const STEPS: (() => Promise<unknown>)[] = [
  () => import('monaco-editor/base/browser/dom'),
  () => import('monaco-editor/editor/common/model/textModel'),
  () => import('monaco-editor/editor/browser/coreCommands'),
  () => import('monaco-editor/editor/browser/view'),
  () => import('monaco-editor/editor/browser/widget/codeEditor/codeEditorWidget'),
  () => import('monaco-editor/platform/list/browser/listService'),
  () => import('monaco-editor/editor/browser/widget/diffEditor/diffEditorWidget'),
  () => import('monaco-editor/editor/standalone/browser/standaloneServices'),
  () => import('monaco-editor/editor'),
  () => import('./editing-features'),
  () => import('./language-features'),
  () => import('./monaco'),
];

async function loadMonaco(): Promise<void> {
  for (const step of STEPS) {
    await step();
    await ownTask();
  }
}

let loading: Promise<void> | undefined;

/** For a component that imports Monaco. */
export const defineEditorComponent = (load: () => Promise<{ default: Component }>): Component =>
  defineAsyncComponent(async () => {
    await (loading ??= loadMonaco());
    return load();
  });
