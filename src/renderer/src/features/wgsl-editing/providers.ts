import type { EditorContext } from '../../editor/context';
import { asPlainText } from '../../editor/marks';
import { modelOf, pathOf } from '../../editor/models';
import { monaco } from '../../editor/monaco';
import { BUILT_INS } from '../../editor/wgsl-language';
import { useDocumentStore, type TextDocument } from '../../stores/documents';
import { useTabStore } from '../../stores/tabs';
import { describeBinding } from './binding';
import { declarationsIn, includesIn, type Declaration, type DeclarationKind } from './declarations';
import { includedFile, namesAt, type Found } from './scope';

type Model = monaco.editor.ITextModel;

const { CompletionItemKind, SymbolKind } = monaco.languages;

const ICONS = {
  function: 'Function',
  type: 'Struct',
  constant: 'Constant',
  variable: 'Variable',
  field: 'Field',
  macro: 'Constant',
} as const satisfies Record<DeclarationKind, string>;

const documentOf = (model: Model): TextDocument | undefined =>
  useDocumentStore().all.get(pathOf(model) ?? '');

const rangeOf = ({ line, column, name }: Declaration) =>
  new monaco.Range(line, column, line, column + name.length);

const sourceLine = ({ document, line }: Found): string =>
  (document.text.split('\n', line).at(-1) ?? '').trim().replace(/ ?\{$/, '');

/** The word at a position, and the character that leads up to it. */
function wordAt(model: Model, position: monaco.Position) {
  const { word = '', startColumn = position.column } = model.getWordAtPosition(position) ?? {};
  const before = model.getLineContent(position.lineNumber).slice(0, startColumn - 1);
  return { word, startColumn, lead: before.at(-1), before };
}

async function declarationAt(model: Model, position: monaco.Position): Promise<Found | undefined> {
  const document = documentOf(model);
  const { word, lead, startColumn } = wordAt(model, position);
  if (!document) return undefined;
  const named = (await namesAt(document, position.lineNumber)).filter(({ name }) => name === word);
  const itself = named.find(
    (found) =>
      found.document === document &&
      rangeOf(found).containsPosition(position.with(undefined, startColumn)),
  );
  return itself ?? named.find(({ kind }) => (kind === 'field') === (lead === '.'));
}

async function complete(model: Model, position: monaco.Position) {
  const { lead, startColumn, before } = wordAt(model, position);
  const { lineNumber, column } = position;
  const range = new monaco.Range(lineNumber, startColumn, lineNumber, column);
  const builtIn = (names: string[], kind: keyof typeof CompletionItemKind) =>
    names.map((label) => ({ label, insertText: label, range, kind: CompletionItemKind[kind] }));
  if (before.includes('//') || /\b\d+\.$/.test(before)) return [];
  if (lead === '@') return builtIn(BUILT_INS.attributes, 'Property');
  if (lead === '#') return builtIn(BUILT_INS.directives, 'Keyword');

  const document = documentOf(model);
  const names = (document ? await namesAt(document, lineNumber) : []).filter(
    (found) =>
      (found.kind === 'field') === (lead === '.') &&
      !(found.document === document && rangeOf(found).containsPosition(position)),
  );
  const nearest = new Map(names.toReversed().map((found) => [found.name, found]));
  const declared = [...nearest.values()].map((found) => ({
    ...builtIn([found.name], ICONS[found.kind])[0],
    detail: sourceLine(found),
    sortText: ` ${found.name}`,
  }));
  if (lead === '.') return [...declared, ...builtIn(['x', 'y', 'z', 'w'], 'Field')];
  return [
    ...declared,
    ...builtIn(BUILT_INS.functions, 'Function'),
    ...builtIn(BUILT_INS.types, 'Struct'),
    ...builtIn(BUILT_INS.keywords, 'Keyword'),
    ...builtIn(BUILT_INS.values, 'EnumMember'),
  ];
}

export default function registerProviders({ monaco: { languages, editor } }: EditorContext): void {
  languages.registerCompletionItemProvider('wgsl', {
    triggerCharacters: ['.', '@', '#'],
    provideCompletionItems: async (model, position) => ({
      suggestions: await complete(model, position),
    }),
  });

  languages.registerDefinitionProvider('wgsl', {
    async provideDefinition(model, position) {
      const include = includesIn(model.getLineContent(position.lineNumber)).at(0);
      const file = include && (await includedFile(pathOf(model) ?? '', include));
      if (file) return { uri: modelOf(file).uri, range: new monaco.Range(1, 1, 1, 1) };
      const found = await declarationAt(model, position);
      return found && { uri: modelOf(found.document).uri, range: rangeOf(found) };
    },
  });

  languages.registerHoverProvider('wgsl', {
    async provideHover(model, position) {
      const found = await declarationAt(model, position);
      if (!found) return undefined;
      const isModuleVariable = found.kind === 'variable' && found.lastLine === undefined;
      const files = [pathOf(model) ?? '', found.document.path];
      const tensor = isModuleVariable ? await describeBinding(files, found.name) : undefined;
      const code = { value: `~~~wgsl\n${sourceLine(found).replaceAll('~~~', '')}\n~~~` };
      return { contents: tensor ? [code, asPlainText(tensor)] : [code] };
    },
  });

  languages.registerDocumentSymbolProvider('wgsl', {
    provideDocumentSymbols: (model) =>
      declarationsIn(model.getValue())
        .filter(({ lastLine, kind }) => lastLine === undefined && kind !== 'field')
        .map((found) => ({
          name: found.name,
          detail: '',
          tags: [],
          kind: SymbolKind[ICONS[found.kind]],
          range: rangeOf(found),
          selectionRange: rangeOf(found),
        })),
  });

  editor.registerEditorOpener({
    async openCodeEditor(_source, uri, target) {
      const file = pathOf(editor.getModel(uri));
      const start = monaco.Range.isIRange(target) ? monaco.Range.getStartPosition(target) : target;
      if (file)
        await useTabStore().openText({ file, line: start?.lineNumber, column: start?.column });
      return file !== undefined;
    },
  });
}
