import { betweenText, type SidesReport } from '../../core/protocol/beside';
import type { Finding, Result, Row } from '../../core/protocol/result';
import { rowNamer } from '../../core/report/row-name';
import { errorText } from '../../core/report/unmeasured';
import { findingText } from './findings-text';
import { FLAGS, resultRemarks, verdictLine } from './result-text';
import { tableText, type Column } from './table-text';

function sideColumn(title: string, rowAt: (index: number) => Row | undefined): Column<number> {
  return {
    title,
    cell(index) {
      const row = rowAt(index);
      return row ? `${FLAGS[row.verdict].text} ${errorText(row)}` : '–';
    },
    paint: (text, index) => FLAGS[rowAt(index)?.verdict ?? 'info'].paint(text),
  };
}

/** The terminal's report of two kernels side by side. */
export function besideText(
  { a, b, rows }: SidesReport,
  { identical, findings }: { identical: boolean; findings: Finding[] },
): string {
  const nameOf = rowNamer(a.result, a.outline.stepName);
  const table = tableText<number>(
    [
      { title: 'row', cell: (index) => nameOf(a.result.rows[index]) },
      sideColumn('A against ref', (index) => a.result.rows[index]),
      sideColumn('B against ref', (index) => b.result.rows.at(rows[index].b ?? Infinity)),
      { title: 'A against B', cell: (index) => betweenText(rows[index].between) },
    ],
    [...rows.keys()],
  );
  const sides: [string, Result][] = [
    ['A', a.result],
    ['B', b.result],
  ];
  const differs = rows.some(({ between }) => between?.kind === 'differs');
  const verdicts = [
    ...sides.map(([side, result]) => `${side}  ${verdictLine(result, nameOf)}`),
    ...(identical ? ['A and B give the same bits.'] : []),
    ...(differs ? ['A and B give different bits.'] : []),
    ...findings.map(findingText),
  ];
  return [
    rows.length > 0 ? [table] : [],
    ...sides.map(([side, result]) =>
      resultRemarks(result, nameOf).map((line) => `${side}: ${line}`),
    ),
    verdicts,
  ]
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
