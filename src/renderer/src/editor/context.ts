import type * as Monaco from 'monaco-editor/editor';

/** What a feature's editor module is handed, once, when Monaco has loaded. */
export interface EditorContext {
  monaco: typeof Monaco;
  /** The main editor. It shows the front text tab's model. */
  editor: Monaco.editor.IStandaloneCodeEditor;
}
