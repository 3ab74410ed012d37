import colors from 'picocolors';
import { countOf, countText, figureText } from '../../core/protocol/number-text';
import { isFailure, type Result, type Row, type RowVerdict } from '../../core/protocol/result';
import { findingText } from './findings-text';
import { plainText } from './plain-text';
import { tableText, type Column } from './table-text';

export interface ResultTextOptions {
  /** What one step is called, such as `token`. */
  stepName?: string;
  /** Further columns, shown before the limit. */
  columns?: Column<Row>[];
  /** Paragraphs to show between the table and the findings. */
  sections?: string[];
  /** Lines to show just above the verdict. */
  remarks?: string[];
}

const FLAGS: Record<RowVerdict, { text: string; paint: (text: string) => string }> = {
  pass: { text: '✓ pass', paint: colors.green },
  fail: { text: '✕ fail', paint: colors.red },
  vacuous: { text: '○ vacuous', paint: colors.yellow },
  info: { text: '· info', paint: colors.dim },
};

/** Rows beyond these keep their reasons in the JSON. */
const MAX_REASONS = 5;

/** `gate at token 3`, with no more parts than tell the row from the others. */
export function rowNamer({ rows }: Result, stepName = 'step'): (row: Row) => string {
  const hasSteps = rows.some(({ step }) => step > 0);
  return ({ stage, tensor, step, arm }) => {
    const name = stage === null || stage === tensor ? tensor : `${tensor} of stage ${stage}`;
    const when = hasSteps ? ` at ${stepName} ${step}` : '';
    return plainText(`${name}${when}${arm === undefined ? '' : ` in arm ${arm}`}`);
  };
}

function rowsTable({ rows }: Result, { stepName = 'step', columns = [] }: ResultTextOptions) {
  const hasSteps = rows.some(({ step }) => step > 0);
  const figure = (title: string, key: 'relL1' | 'meanAbsRef' | 'maxAbs'): Column<Row> => ({
    title,
    cell: (row) => figureText(row[key]),
    alignRight: true,
  });
  return tableText<Row>(
    [
      {
        title: plainText(stepName),
        cell: ({ step }) => (hasSteps ? `${step}` : ''),
        alignRight: true,
      },
      { title: 'arm', cell: ({ arm }) => plainText(arm ?? '') },
      { title: 'stage', cell: ({ stage }) => plainText(stage ?? '') },
      { title: 'tensor', cell: ({ tensor }) => plainText(tensor) },
      figure('rel L1', 'relL1'),
      figure('mean |ref|', 'meanAbsRef'),
      figure('max |d|', 'maxAbs'),
      {
        title: 'non-finite',
        cell: ({ nonFinite }) => `${nonFinite.got}/${nonFinite.ref}`,
        alignRight: true,
      },
      ...columns,
      { title: 'limit', cell: ({ limit }) => plainText(limit.text) },
      {
        title: 'flag',
        cell: ({ verdict, reason }) =>
          FLAGS[verdict].text + (verdict === 'pass' && reason ? '*' : ''),
        paint: (text, { verdict }) => FLAGS[verdict].paint(text),
      },
      { title: 'origin', cell: ({ origin }) => origin ?? '' },
    ],
    rows,
  );
}

function reasonLines({ rows, findings }: Result, nameOf: (row: Row) => string): string[] {
  const said = new Set(findings.map(({ message }) => message));
  const failures = rows.filter(
    (row) => isFailure(row) && row.origin !== 'inherited' && row.reason && !said.has(row.reason),
  );
  const lines = failures
    .slice(0, MAX_REASONS)
    .map((row) => `${nameOf(row)}: ${plainText(row.reason ?? '')}`);
  if (failures.length > MAX_REASONS)
    lines.push(`… and ${countText(failures.length - MAX_REASONS)} more.`);
  const lenient = rows
    .filter(({ verdict }) => verdict === 'pass')
    .flatMap(({ reason }) => reason ?? []);
  return [...lines, ...[...new Set(lenient)].map((reason) => `* ${plainText(reason)}`)];
}

function findingLines({ rows, findings }: Result, nameOf: (row: Row) => string): string[] {
  return findings.map((finding) => {
    const row = finding.row === undefined ? undefined : rows[finding.row];
    const isPlaced = finding.file !== undefined || row === undefined;
    return isPlaced ? findingText(finding) : `${nameOf(row)}: ${findingText(finding)}`;
  });
}

function verdictLine(result: Result, nameOf: (row: Row) => string): string {
  const { verdict, rows, firstFailure } = result;
  if (verdict === 'error') return `${colors.red('✕ ERROR')}  Could not run.`;
  const passed = rows.filter((row) => row.verdict === 'pass').length;
  const informing = rows.filter((row) => row.verdict === 'info').length;
  const rest = informing > 0 ? `, and ${countText(informing)} more only inform` : '';
  const share = `${countText(passed)} of ${countOf(rows.length - informing, 'row')} passed${rest}.`;
  if (verdict === 'pass') return `${colors.green('✓ PASS')}  ${share}`;
  const note = firstFailure?.verdict === 'vacuous' ? 'vacuous' : firstFailure?.origin;
  const first =
    firstFailure && `First failure: ${nameOf(firstFailure)}${note ? ` (${note})` : ''}. `;
  return `${colors.red('✕ FAIL')}  ${first ?? ''}${share}`;
}

/** The terminal's report of a run or a diff. The verdict is last, where the eye lands. */
export function resultText(result: Result, options: ResultTextOptions = {}): string {
  const { rows, adapter } = result;
  const nameOf = rowNamer(result, options.stepName);
  const adapterLine =
    adapter && plainText(`Adapter: ${adapter.name}${adapter.software ? ' (software)' : ''}`);
  return [
    rows.length > 0 ? rowsTable(result, options) : '',
    reasonLines(result, nameOf).join('\n'),
    ...(options.sections ?? []),
    findingLines(result, nameOf).join('\n'),
    [adapterLine, ...(options.remarks ?? []), verdictLine(result, nameOf)]
      .filter(Boolean)
      .join('\n'),
  ]
    .filter((paragraph) => paragraph !== '')
    .join('\n\n');
}
