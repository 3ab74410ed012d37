import { plainText } from '../plain-text';
import { figureText } from '../protocol/number-text';
import type { Figure, Row } from '../protocol/result';
import { NO_FIGURE, whyUnmeasured } from './unmeasured';

export interface ReportColumn {
  title: string;
  /** Null where nothing was measured. */
  value: (row: Row) => string | number | null;
  kind: 'text' | 'count' | 'figure';
}

const text = (title: string, value: (row: Row) => string | null | undefined): ReportColumn => ({
  title,
  value: (row) => plainText(value(row) ?? ''),
  kind: 'text',
});
const count = (title: string, value: (row: Row) => number): ReportColumn => ({
  title,
  value: (row) => (whyUnmeasured(row) ? null : value(row)),
  kind: 'count',
});
const figure = (title: string, value: (row: Row) => Figure): ReportColumn => ({
  title,
  value: (row) => (whyUnmeasured(row) ? null : value(row)),
  kind: 'figure',
});

/** Leaves out the columns that are empty in every row. */
export function reportColumns(rows: readonly Row[], stepName = 'step'): ReportColumn[] {
  const steps: ReportColumn = {
    title: plainText(stepName),
    value: ({ step }) => step,
    kind: 'count',
  };
  return [
    ...(rows.some(({ step }) => step > 0) ? [steps] : []),
    text('arm', ({ arm }) => arm),
    text('stage', ({ stage }) => stage),
    text('tensor', ({ tensor }) => tensor),
    text('verdict', ({ verdict }) => verdict),
    text('origin', ({ origin }) => origin),
    figure('rel L1', ({ relL1 }) => relL1),
    text('limit', ({ limit }) => limit.text),
    figure('mean |ref|', ({ meanAbsRef }) => meanAbsRef),
    figure('max |d|', ({ maxAbs }) => maxAbs),
    count('mismatches', ({ mismatches }) => mismatches),
    count('non-finite got', ({ nonFinite }) => nonFinite.got),
    count('non-finite ref', ({ nonFinite }) => nonFinite.ref),
    text('remark', whyUnmeasured),
  ].filter(({ value }) => rows.some((row) => value(row) !== ''));
}

export function cellText({ value, kind }: ReportColumn, row: Row): string {
  const held = value(row);
  if (held === null) return NO_FIGURE;
  return kind === 'figure' ? figureText(held as Figure) : String(held);
}

/** Figures are in full. A spreadsheet would run a text that starts as a formula does. */
export function tableCsv(rows: readonly Row[], stepName?: string): string {
  const quoted = (cell: string): string =>
    `"${cell.replace(/^(?=\s*[=+\-@＝＋－＠])/, "'").replaceAll('"', '""')}"`;
  const columns = reportColumns(rows, stepName);
  const cell = ({ value, kind }: ReportColumn, row: Row): string =>
    kind === 'text' ? quoted(String(value(row))) : String(value(row) ?? '');
  return [
    columns.map(({ title }) => quoted(title)),
    ...rows.map((row) => columns.map((column) => cell(column, row))),
  ]
    .map((cells) => `${cells.join(',')}\r\n`)
    .join('');
}

/** A name becomes a code span, in which no link, mention or tag works. */
function codeSpan(name: string): string {
  if (/^[a-z\d ]*$/i.test(name)) return name;
  const longest = Math.max(0, ...(name.match(/`+/g) ?? []).map(({ length }) => length));
  const [fence, space] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  // A backslash before the pipe's own would let the pipe end the cell.
  return `${fence}${space}${name.replace(/\\(?=\|)/g, '\\ ').replaceAll('|', '\\|')}${space}${fence}`;
}

export function tableMarkdown(rows: readonly Row[], stepName?: string): string {
  const columns = reportColumns(rows, stepName);
  const cell = (column: ReportColumn, row: Row): string =>
    column.kind === 'text' ? codeSpan(cellText(column, row)) : cellText(column, row);
  return [
    columns.map(({ title }) => codeSpan(title)),
    columns.map(({ kind }) => (kind === 'text' ? '---' : '---:')),
    ...rows.map((row) => columns.map((column) => cell(column, row))),
  ]
    .map((cells) => `| ${cells.join(' | ')} |\n`)
    .join('');
}
