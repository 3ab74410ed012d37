import { watch } from 'vue';
import { readDocument } from '../../../../core/case/document';
import { completionsAt, describeKeyAt, type Names } from '../../../../core/schema-help/assist';
import { formatOf, FORMATS, jsonSchemaOf } from '../../../../core/schema-help/formats';
import { findingsOf } from '../../../../core/errors';
import type { Finding } from '../../../../core/protocol/result';
import type { EditorContext } from '../../editor/context';
import { asPlainText, markerOf } from '../../editor/marks';
import { pathOf } from '../../editor/models';
import { useDocumentStore } from '../../stores/documents';
import { useRunStore } from '../../stores/run';

type Model = Parameters<typeof markerOf>[0];

function schemaFindings(path: string, text: string): Finding[] {
  const format = formatOf(path);
  try {
    if (format) readDocument(path, text, format);
    return [];
  } catch (error) {
    return findingsOf(error);
  }
}

/** Completes, explains and validates cases and layouts by their schemas. */
export default function yamlLanguage({ monaco, editor }: EditorContext): void {
  const run = useRunStore();
  const documents = useDocumentStore();

  const schemas = new Map(
    Object.values(FORMATS).map((format) => [format as unknown, jsonSchemaOf(format)]),
  );
  const schemaOf = (model: Model) => schemas.get(formatOf(pathOf(model) ?? ''));

  const variablesOf: Names = (stage) =>
    run.outline?.stages.at(stage)?.kernels.flatMap(({ bindings }) => Object.keys(bindings)) ?? [];

  // A key that is half typed counts as a string.
  editor.updateOptions({ quickSuggestions: { other: 'on', strings: 'on' } });
  monaco.languages.registerCompletionItemProvider('yaml', {
    provideCompletionItems(model, position) {
      const schema = schemaOf(model);
      if (!schema) return undefined;
      const { startColumn, endColumn } = model.getWordUntilPosition(position);
      const { lineNumber } = position;
      const range = new monaco.Range(lineNumber, startColumn, lineNumber, endColumn);
      const names = pathOf(model) === run.casePath ? variablesOf : undefined;
      const found = completionsAt(schema, model.getValue(), model.getOffsetAt(position), names);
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
    provideHover(model, position) {
      const schema = schemaOf(model);
      const about = schema && describeKeyAt(schema, model.getValue(), model.getOffsetAt(position));
      return about ? { contents: [asPlainText(about)] } : undefined;
    },
  });

  // The run marks the open case, and knows more than its schema does.
  function validate(model: Model): void {
    const path = pathOf(model) ?? '';
    const isMarkedByRun = path in (run.last?.texts ?? {});
    const findings = isMarkedByRun ? [] : schemaFindings(path, documents.all.get(path)?.text ?? '');
    monaco.editor.setModelMarkers(
      model,
      'schema',
      findings.map((finding) => markerOf(model, finding)),
    );
  }
  const validateAll = (): void =>
    monaco.editor
      .getModels()
      .filter((model) => model.getLanguageId() === 'yaml')
      .forEach(validate);
  const yamlTexts = () =>
    [...documents.all.values()].filter(({ path }) => formatOf(path)).map(({ text }) => text);
  watch([yamlTexts, () => run.last], validateAll, { immediate: true });
  monaco.editor.onDidCreateModel(() => queueMicrotask(validateAll));
}
