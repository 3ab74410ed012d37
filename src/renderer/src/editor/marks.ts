import { computed, watch, watchEffect } from 'vue';
import type { Finding, FindingKind } from '../../../core/protocol/result';
import { contributed, type Decoration } from '../shell/feature';
import { useTableStore } from '../stores/table';
import { monaco } from './monaco';

type Model = monaco.editor.ITextModel;

const SEVERITIES: Partial<Record<FindingKind, monaco.MarkerSeverity>> = {
  note: monaco.MarkerSeverity.Info,
  vacuous: monaco.MarkerSeverity.Warning,
  uninitialized: monaco.MarkerSeverity.Warning,
  'first-non-finite': monaco.MarkerSeverity.Warning,
};

export const decorations = computed(() => contributed('decorations').flatMap((list) => list()));

/** A hover is Markdown, in which a name from a file could be a link or an image. */
export const asPlainText = (text: string): monaco.IMarkdownString => ({
  value: text.replace(/[!-/:-@[-`{-~]/g, '\\$&').replaceAll('\n', '\n\n'),
});

const isOnTwoLines = ({ file, line, related }: Finding): boolean =>
  related !== undefined && (related.file !== file || related.line !== line);

export function markerOf(
  model: Model,
  { kind, message, line = 1, column }: Finding,
): monaco.editor.IMarkerData {
  const start = model.validatePosition({ lineNumber: line, column: column ?? 1 });
  const { lineNumber } = start;
  const wordEnd = model.getWordAtPosition(start)?.endColumn ?? 0;
  return {
    severity: SEVERITIES[kind] ?? monaco.MarkerSeverity.Error,
    source: kind,
    message,
    startLineNumber: lineNumber,
    endLineNumber: lineNumber,
    startColumn: column ? start.column : model.getLineFirstNonWhitespaceColumn(lineNumber),
    endColumn: column ? Math.max(wordEnd, start.column + 1) : model.getLineMaxColumn(lineNumber),
  };
}

function decorationsOf(model: Model, mark: Decoration): monaco.editor.IModelDeltaDecoration[] {
  const lines = new monaco.Range(mark.line, 1, mark.endLine ?? mark.line, Infinity);
  const range = model.validateRange(lines);
  const after = mark.after !== undefined && {
    content: `  ${mark.after.replaceAll('\n', ' ')}`,
    inlineClassName: mark.afterClass ?? 'text-after',
    cursorStops: monaco.editor.InjectedTextCursorStops.None,
  };
  const onText = {
    isWholeLine: mark.lineClass !== undefined,
    showIfCollapsed: true,
    className: mark.lineClass,
    inlineClassName: mark.textClass,
    after: after || null,
  };
  const inGutter = {
    glyphMarginClassName: mark.glyphClass,
    glyphMarginHoverMessage: mark.hover === undefined ? null : asPlainText(mark.hover),
  };
  const marksText = [mark.lineClass, mark.textClass, mark.after].some((part) => part !== undefined);
  // A gutter mark over the whole line would be repeated wherever the line wraps.
  return [
    ...(marksText ? [{ range, options: onText }] : []),
    { range: range.collapseToStart(), options: inGutter },
  ];
}

/** Keeps a model's markers in step with the findings, and its decorations with the features. */
export function showMarks(model: Model, path: string): void {
  const table = useTableStore();
  watch(
    () => table.findings,
    (findings) => {
      const own = findings
        .flatMap((finding) => [
          finding,
          ...(isOnTwoLines(finding) ? [{ ...finding, ...finding.related }] : []),
        ])
        .filter(({ file, line }) => file === path && line !== undefined);
      const markers = own.map((finding) => markerOf(model, finding));
      monaco.editor.setModelMarkers(model, 'findings', markers);
    },
    { immediate: true },
  );

  let ids: string[] = [];
  watchEffect(() => {
    const own = decorations.value.filter(({ file }) => file === path);
    ids = model.deltaDecorations(
      ids,
      own.flatMap((mark) => decorationsOf(model, mark)),
    );
  });
}
