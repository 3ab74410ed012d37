import { hasFigures } from '../../core/protocol/challenge-text';
import { countOf, countText, figureText } from '../../core/protocol/number-text';
import {
  gistOf,
  isCause,
  isFailure,
  isGeneralNote,
  type Finding,
  type Result,
  type Row,
  type RowVerdict,
} from '../../core/protocol/result';
import { rowNamer } from '../../core/report/row-name';
import { NO_FIGURE, whyUnmeasured } from '../../core/report/unmeasured';
import { challengesText } from './challenges-text';
import { colors } from './colors';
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
  /** Rows whose findings show however many come before them. */
  featured?: number[];
  /** Lines to show just above the verdict. */
  remarks?: string[];
}

export const FLAGS: Record<RowVerdict, { text: string; paint: (text: string) => string }> = {
  pass: { text: '✓ pass', paint: colors.green },
  fail: { text: '✕ fail', paint: colors.red },
  vacuous: { text: '○ vacuous', paint: colors.yellow },
  info: { text: '· info', paint: colors.dim },
};

/** Rows beyond these keep their reasons in the JSON. */
const MAX_REASONS = 5;

export const figureColumn = (title: string, text: (row: Row) => string): Column<Row> => ({
  title,
  cell: (row) => (!hasFigures(row) ? '' : whyUnmeasured(row) ? NO_FIGURE : text(row)),
  alignRight: true,
});

function rowsTable({ rows }: Result, { stepName = 'step', columns = [] }: ResultTextOptions) {
  const hasSteps = rows.some(({ step }) => step > 0);
  const figure = (title: string, key: 'relL1' | 'meanAbsRef' | 'maxAbs'): Column<Row> =>
    figureColumn(title, (row) => figureText(row[key]));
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
      figureColumn('non-finite', ({ nonFinite }) => `${nonFinite.got}/${nonFinite.ref}`),
      ...columns,
      { title: 'limit', cell: ({ limit }) => plainText(limit.text) },
      {
        title: 'flag',
        cell: ({ verdict, reason }) =>
          FLAGS[verdict].text + (verdict === 'pass' && reason ? '*' : ''),
        paint: (text, { verdict }) => FLAGS[verdict].paint(text),
      },
      { title: 'origin', cell: ({ origin }) => origin ?? '' },
      { title: '', cell: (row) => whyUnmeasured(row) ?? '' },
    ],
    rows.filter(({ challenge }) => !challenge),
  );
}

function reasonLines({ rows, findings }: Result, nameOf: (row: Row) => string): string[] {
  const said = new Set(findings.map(({ message }) => message));
  const failures = rows
    .filter(({ challenge }) => !challenge)
    .filter(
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

/** Such as `1,019 region, 2 scaled`, by each row's best finding. */
function tallyText(best: readonly Finding[]): string {
  const counts = new Map<string, number>();
  for (const { kind } of best) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .map(([kind, count]) => `${countText(count)} ${kind}`)
    .join(', ');
}

/**
 * A fault spreads to every later row, so only a few rows that have a fault of their own show its
 * causes: failures first, and of those the ones that say something new.
 */
function findingLines(
  { rows, findings }: Result,
  nameOf: (row: Row) => string,
  featured: number[] = [],
): string[] {
  const rowOf = ({ row }: Finding): Row | undefined => (row === undefined ? undefined : rows[row]);
  const isOnNumbers = (finding: Finding): boolean =>
    finding.row !== undefined && (finding.kind === 'note' || isCause(finding));
  const best = new Map(
    findings
      .filter(isOnNumbers)
      .toReversed()
      .map((each) => [rowOf(each), each]),
  );
  const said = new Set<string>();
  const own = [...best]
    .reverse()
    .filter(([row]) => row?.origin !== 'inherited')
    .map(([row, finding]) => {
      const isRepeated = said.size === said.add(gistOf(finding)).size;
      return { row, finding, rank: 2 * Number(row?.verdict !== 'fail') + Number(isRepeated) };
    })
    .sort((a, b) => a.rank - b.rank);
  const shown = new Set([
    ...own.slice(0, MAX_REASONS).map(({ row }) => row),
    ...featured.map((row) => rows[row]),
  ]);
  const lines = findings
    .filter((finding) => !isGeneralNote(finding))
    .filter((finding) => !isOnNumbers(finding) || shown.has(rowOf(finding)))
    .map((finding) => {
      const row = rowOf(finding);
      const isPlaced = finding.file !== undefined || row === undefined;
      return isPlaced ? findingText(finding) : `${nameOf(row)}: ${findingText(finding)}`;
    });
  const hidden = own.filter(({ row }) => !shown.has(row)).map(({ finding }) => finding);
  const notes = findings.filter(isGeneralNote).map(findingText);
  if (hidden.length === 0) return [...lines, ...notes];
  const more = `${countOf(hidden.length, 'more row')} (${tallyText(hidden)})`;
  return [...lines, `… and findings on ${more}, which --json lists.`, ...notes];
}

export const resultRemarks = (result: Result, nameOf: (row: Row) => string): string[] => [
  ...reasonLines(result, nameOf),
  ...findingLines(result, nameOf),
];

export function verdictLine(result: Result, nameOf: (row: Row) => string): string {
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

const SANITIZER_LINES = {
  pass: 'Sanitizer: no fault',
  fail: 'Sanitizer: a fault, which fails the run whatever the numbers',
  error: 'Sanitizer: could not check every kernel',
};

/** The terminal's report of a run or a diff. The verdict is last, where the eye lands. */
export function resultText(result: Result, options: ResultTextOptions = {}): string {
  const { rows, adapter } = result;
  const nameOf = rowNamer(result, options.stepName);
  const adapterLine =
    adapter && plainText(`Adapter: ${adapter.name}${adapter.software ? ' (software)' : ''}`);
  return [
    rows.length > 0 ? rowsTable(result, options) : '',
    reasonLines(result, nameOf).join('\n'),
    ...challengesText(rows, nameOf),
    ...(options.sections ?? []),
    findingLines(result, nameOf, options.featured).join('\n'),
    [
      adapterLine,
      result.sanitizer && SANITIZER_LINES[result.sanitizer],
      ...(options.remarks ?? []),
      verdictLine(result, nameOf),
    ]
      .filter(Boolean)
      .join('\n'),
  ]
    .filter((paragraph) => paragraph !== '')
    .join('\n\n');
}
