declare module 'monaco-editor/editor/contrib/suggest/browser/suggestController';

declare module 'monaco-editor/languages/definitions/wgsl/wgsl' {
  import type { languages } from 'monaco-editor/editor';

  type WordList =
    | 'atoms'
    | 'keywords'
    | `predeclared_${'intrinsics' | 'types' | 'type_generators' | 'type_aliases'}`;

  export const conf: languages.LanguageConfiguration;
  export const language: languages.IMonarchLanguage & Record<WordList, string[]>;
}
