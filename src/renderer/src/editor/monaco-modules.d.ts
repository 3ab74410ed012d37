declare module 'monaco-editor/base/*';
declare module 'monaco-editor/editor/browser/*';
declare module 'monaco-editor/editor/common/*';
declare module 'monaco-editor/editor/contrib/*';
declare module 'monaco-editor/editor/standalone/*';
declare module 'monaco-editor/platform/*';

declare module 'monaco-editor/languages/definitions/wgsl/wgsl' {
  import type { languages } from 'monaco-editor/editor';

  type WordList =
    | 'atoms'
    | 'keywords'
    | `predeclared_${'intrinsics' | 'types' | 'type_generators' | 'type_aliases'}`;

  export const conf: languages.LanguageConfiguration;
  export const language: languages.IMonarchLanguage & Record<WordList, string[]>;
}
