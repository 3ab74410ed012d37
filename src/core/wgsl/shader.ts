/** A file as its author wrote it. */
export interface SourceFile {
  path: string;
  text: string;
  lineStarts: number[];
}

/** Says where the shader's text comes from, from `start` up to the next span. */
export interface Span {
  start: number;
  source: SourceFile;
  offset: number;
  /** Unset for copied text. Else the text is generated, and stands for this many characters. */
  replaces?: number;
  /** For a statement that a file hands to its include as a macro: where it wrote that. */
  defined?: Position;
}

/** WGSL text, and a map from it to the files as written. */
export interface Shader {
  text: string;
  /** In order; the first starts at 0. */
  spans: Span[];
}

export interface Range {
  start: number;
  end: number;
}

export interface Edit extends Range {
  text: string;
}

export interface Position {
  file: string;
  line: number;
  column: number;
}

export function sourceFile(path: string, written: string): SourceFile {
  // Editors do not count a byte order mark as a column.
  const text = written.replace(/^\uFEFF/, '');
  const lineStarts = [0];
  for (const { index, 0: ending } of text.matchAll(/\r\n?|\n/g)) {
    lineStarts.push(index + ending.length);
  }
  return { path, text, lineStarts };
}

function lastAtOrBefore<T>(items: readonly T[], key: (item: T) => number, value: number): number {
  let low = 0;
  let high = items.length - 1;
  while (low < high) {
    const middle = (low + high + 1) >> 1;
    if (key(items[middle]) <= value) low = middle;
    else high = middle - 1;
  }
  return low;
}

const spanIndexAt = ({ spans }: Shader, offset: number): number =>
  lastAtOrBefore(spans, (span) => span.start, offset);

const writtenOffset = (span: Span, offset: number): number =>
  span.replaces === undefined ? span.offset + offset - span.start : span.offset;

export function positionIn({ path, lineStarts }: SourceFile, offset: number): Position {
  const index = lastAtOrBefore(lineStarts, (start) => start, offset);
  return { file: path, line: index + 1, column: offset - lineStarts[index] + 1 };
}

/** Where the character at `offset` was written. Text from a macro points at the macro's use. */
export function locateUse(shader: Shader, offset: number): Position {
  const span = shader.spans[spanIndexAt(shader, offset)];
  return positionIn(span.source, writtenOffset(span, offset));
}

/** The same, but a statement that was handed to an include points at its definition. */
export const locate = (shader: Shader, offset: number): Position =>
  shader.spans[spanIndexAt(shader, offset)].defined ?? locateUse(shader, offset);

/** The part of a file that became this range, widened to whole macros; none across two files. */
export function writtenRange(
  shader: Shader,
  { start, end }: Range,
): (Range & { source: SourceFile }) | undefined {
  const first = shader.spans[spanIndexAt(shader, start)];
  const last = shader.spans[spanIndexAt(shader, Math.max(start, end - 1))];
  if (first.source !== last.source) return undefined;
  return {
    source: first.source,
    start: writtenOffset(first, start),
    end: writtenOffset(last, end) + (last.replaces ?? 0),
  };
}

/** The same, but none where the range starts or ends inside a macro's text. */
export function writtenExactly(shader: Shader, range: Range): ReturnType<typeof writtenRange> {
  const cutsMacro = (offset: number): boolean => {
    const span = shader.spans[spanIndexAt(shader, offset)];
    return span.replaces !== undefined && span.start < offset;
  };
  return cutsMacro(range.start) || cutsMacro(range.end) ? undefined : writtenRange(shader, range);
}

/** The range as its author wrote it, or expanded where it cuts a macro, on one line for a message. */
export function writtenText(shader: Shader, range: Range): string {
  const written = writtenExactly(shader, range);
  const text = written?.source.text.slice(written.start, written.end);
  return (text || shader.text.slice(range.start, range.end)).replace(/\s+/g, ' ');
}

/** Applies edits that do not overlap. Insertions at one place keep their order. */
export function splice(shader: Shader, edits: readonly Edit[]): Shader {
  const spans: Span[] = [];
  let text = '';
  let copied = 0;

  function copyUpTo(end: number): void {
    if (end === copied) return;
    for (let index = spanIndexAt(shader, copied); shader.spans[index]?.start < end; index++) {
      const span = shader.spans[index];
      const from = Math.max(span.start, copied);
      spans.push({
        ...span,
        start: text.length + from - copied,
        offset: writtenOffset(span, from),
      });
    }
    text += shader.text.slice(copied, end);
  }

  for (const edit of edits.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    if (edit.start < copied) throw new RangeError(`Two edits overlap at offset ${edit.start}.`);
    copyUpTo(edit.start);
    const span = shader.spans[spanIndexAt(shader, edit.start)];
    const written = edit.end > edit.start ? writtenRange(shader, edit) : undefined;
    spans.push({
      start: text.length,
      source: span.source,
      offset: writtenOffset(span, edit.start),
      replaces: written ? written.end - written.start : 0,
      defined: span.defined,
    });
    text += edit.text;
    copied = edit.end;
  }
  copyUpTo(shader.text.length);
  return { text, spans: spans.length > 0 ? spans : shader.spans };
}
