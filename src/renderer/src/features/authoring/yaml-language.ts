import { watch } from 'vue';
import type { EditorContext } from '../../editor/context';
import { asPlainText, markerOf } from '../../editor/marks';
import { pathOf } from '../../editor/models';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';
import { callsTo } from '../../workers';
import type { SchemaHelp } from './schema-worker';
import SchemaWorker from './schema-worker?worker';

type Model = Parameters<typeof markerOf>[0];

/** Completes, explains and validates cases and layouts by their schemas. */
export default function yamlLanguage({ monaco, editor }: EditorContext): void {
  const run = useRunStore();
  const documents = useDocumentStore();

  let started: ReturnType<typeof callsTo<SchemaHelp>> | undefined;
  const help = () => (started ??= callsTo<SchemaHelp>(new SchemaWorker()));
  const fileOf = (model: Model): [path: string, text: string] => [
    pathOf(model) ?? '',
    model.getValue(),
  ];

  const variablesIn = (model: Model): string[][] =>
    (pathOf(model) === run.casePath ? (run.outline?.stages ?? []) : []).map(({ kernels }) =>
      kernels.flatMap(({ bindings }) => Object.keys(bindings)),
    );

  // A key that is half typed counts as a string.
  editor.updateOptions({ quickSuggestions: { other: 'on', strings: 'on' } });
  monaco.languages.registerCompletionItemProvider('yaml', {
    async provideCompletionItems(model, position) {
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const { lineNumber } = position;
      const range = new monaco.Range(lineNumber, startColumn, lineNumber, endColumn);
      const offset = model.getOffsetAt(position);
      const found = await help().completions(...fileOf(model), offset, variablesIn(model));
      const { Property, Value } = monaco.languages.CompletionItemKind;
      return {
        suggestions: found.map(({ label, isKey, about }) => ({
          label: { label, description: about },
          kind: isKey ? Property : Value,
          insertText: isKey ? `${label}: ` : label,
          documentation: about,
          range,
        })),
      };
    },
  });

  monaco.languages.registerHoverProvider('yaml', {
    async provideHover(model, position) {
      const about = await help().describeKey(...fileOf(model), model.getOffsetAt(position));
      return about ? { contents: [asPlainText(about)] } : undefined;
    },
  });

  /** The version of each model that its schema is marking. The run marks the open case instead. */
  const validated = new WeakMap<Model, number | 'by the run'>();
  async function validate(model: Model): Promise<void> {
    const [path, text] = fileOf(model);
    const version = path in (run.last?.texts ?? {}) ? 'by the run' : model.getVersionId();
    if (validated.get(model) === version) return;
    validated.set(model, version);
    const findings = version === 'by the run' ? [] : await help().findings(path, text);
    if (validated.get(model) !== version) return;
    const markers = findings.map((finding) => markerOf(model, finding));
    monaco.editor.setModelMarkers(model, 'schema', markers);
  }
  function validateAll(): void {
    for (const model of monaco.editor.getModels())
      if (model.getLanguageId() === 'yaml') void validate(model);
  }
  const texts = () => [...documents.all.values()].map(({ text }) => text);
  watch([texts, () => run.last], validateAll, { immediate: true });
  monaco.editor.onDidCreateModel(() => queueMicrotask(validateAll));
}
