import * as monaco from 'monaco-editor/editor';
import EditorWorker from 'monaco-editor/editor/editor.worker?worker';
import { watchEffect } from 'vue';
import { palette } from '../theme/palette';
import './editing-features';
import './editor.css';
import './language-features';
import { registerWgsl } from './wgsl-language';

export { monaco };

self.MonacoEnvironment = { getWorker: () => new EditorWorker() };
registerWgsl();

watchEffect(() => {
  const colors = palette.value;
  const tokens = {
    '': colors.text,
    comment: colors.muted,
    keyword: colors.keyword,
    annotation: colors.keyword,
    'variable.predefined': colors.builtin,
    type: colors.builtin,
    number: colors.number,
    'number.hex': colors.number,
    string: colors.string,
    'string.yaml': colors.text,
    delimiter: colors.text,
    invalid: colors.fail,
  };
  monaco.editor.defineTheme('kernelscope', {
    base: colors.dark ? 'vs-dark' : 'vs',
    inherit: true,
    rules: Object.entries(tokens).map(([token, foreground]) => ({ token, foreground })),
    colors: {
      focusBorder: colors.accent,
      'editor.background': colors.surface,
      'editor.foreground': colors.text,
      'editor.lineHighlightBackground': colors.panel,
      'editor.lineHighlightBorder': colors.panel,
      'editor.selectionBackground': `${colors.accent}40`,
      'editorLineNumber.foreground': colors.muted,
      'editorLineNumber.dimmedForeground': colors.muted,
      'editorLineNumber.activeForeground': colors.text,
      'editorIndentGuide.background1': colors.hover,
      'editorWidget.background': colors.panel,
      'editorWidget.border': colors.controlLine,
      'editorError.foreground': colors.fail,
      'editorWarning.foreground': colors.warn,
    },
  });
  monaco.editor.setTheme('kernelscope');
});

/** Shared by every editor in the window. */
export const EDITOR_OPTIONS = {
  automaticLayout: true,
  fontFamily: palette.value.mono,
  fontSize: 12.5,
  lineHeight: 19,
  glyphMargin: true,
  lineNumbersMinChars: 2,
  lineDecorationsWidth: 4,
  minimap: { enabled: false },
  padding: { top: 6 },
  scrollBeyondLastLine: false,
  scrollbar: { useShadows: false, verticalScrollbarSize: 10, horizontalScrollbarSize: 10 },
  overviewRulerBorder: false,
  fixedOverflowWidgets: true,
  wordWrap: 'on',
  // Monaco would also break after a dot, which splits a number in two.
  wordWrapBreakAfterCharacters: ' \t,;',
  wordWrapBreakBeforeCharacters: '',
  wrappingIndent: 'deepIndent',
  links: false,
  dropIntoEditor: { enabled: false },
  stickyScroll: { enabled: false },
} satisfies monaco.editor.IEditorOptions;
