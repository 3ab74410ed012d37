import type { BaselineRow } from '../../core/bench/baseline';
import type { BenchResult, Conditions, StageRatio, StepTime } from '../../core/protocol/bench';
import {
  bandwidthText,
  bytesText,
  ceilingsText,
  conditionLabels,
  flopRateText,
  ratioText,
  roofText,
  spreadText,
  timeName,
  timeText,
} from '../../core/protocol/bench-text';
import { countOf } from '../../core/protocol/number-text';
import type { Result } from '../../core/protocol/result';
import { colors } from './colors';
import { findingText } from './findings-text';
import { plainText } from './plain-text';
import { resultText } from './result-text';
import { tableText, type Column } from './table-text';

type Report = BenchResult & { baseline?: BaselineRow[] };

export const figure = <Item>(title: string, cell: (item: Item) => string): Column<Item> => ({
  title,
  cell,
  alignRight: true,
});

export const paragraphs = (parts: (string | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

export const conditionsLine = (result: Conditions & Result): string =>
  plainText(`Adapter: ${result.adapter?.name ?? ''}; ${conditionLabels(result).join('; ')}.`);

const nameColumn = {
  title: 'stage',
  cell: (item: Parameters<typeof timeName>[0]) => plainText(timeName(item)),
};

function timesTable({ stages, totals, ceilings, checked }: Report): string {
  return tableText<StepTime>(
    [
      nameColumn,
      figure(checked ? 'median' : 'UNCHECKED', ({ medianUs }) => timeText(medianUs)),
      figure('spread', ({ spread }) => spreadText(spread)),
      figure('min', ({ minUs }) => timeText(minUs)),
      figure('max', ({ maxUs }) => timeText(maxUs)),
      figure('samples', ({ samples }) => String(samples)),
      figure('moved', ({ bytes }) => bytesText(bytes)),
      figure('bandwidth', ({ gbPerSecond }) => bandwidthText(gbPerSecond)),
      figure('arithmetic', ({ gflopPerSecond: rate }) => (rate === null ? '' : flopRateText(rate))),
      { title: 'reaches', cell: (work) => (ceilings ? roofText(work, ceilings) : '') },
    ],
    [...stages, ...totals],
  );
}

const ratiosTable = (ratios: StageRatio[]): string =>
  tableText<StageRatio>(
    [
      nameColumn,
      figure('A', ({ aUs }) => timeText(aUs)),
      figure('B', ({ bUs }) => timeText(bUs)),
      { title: 'B against A (95% interval)', cell: ratioText },
    ],
    ratios,
  );

const baselineTable = (rows: BaselineRow[]): string =>
  tableText<BaselineRow>(
    [
      { title: 'stage', cell: ({ name }) => plainText(name) },
      figure('baseline', ({ baselineUs }) => timeText(baselineUs)),
      figure('now', ({ medianUs }) => timeText(medianUs)),
      figure('change', ({ change }) => `${change > 0 ? '+' : ''}${(100 * change).toFixed(1)}%`),
      { title: 'flag', cell: ({ verdict }) => (verdict === 'pass' ? '✓ pass' : '✕ slower') },
    ],
    rows,
  );

function verdictLine({ checked, verdict, rows, baseline }: Report): string {
  if (!checked) return `${colors.yellow('○ UNCHECKED')}  These times are for an experiment.`;
  if (verdict === 'pass')
    return `${colors.green('✓ PASS')}  Timed after a check of ${countOf(rows.length, 'row')}.`;
  const slower = baseline
    ?.filter((row) => row.verdict === 'fail')
    .map(({ name }) => plainText(name));
  return `${colors.red('✕ FAIL')}  Slower than the baseline: ${slower?.join(', ') ?? ''}.`;
}

export function benchText(report: Report): string {
  const { stages, side, against, baseline, ceilings, findings } = report;
  if (stages.length === 0) {
    const why = `${side ? `Side ${side}` : 'The case'} did not pass, so nothing was timed.`;
    return resultText(report, { remarks: report.verdict === 'fail' ? [why] : [] });
  }
  return paragraphs([
    timesTable(report),
    against && ratiosTable(against.ratios),
    baseline && baselineTable(baseline),
    findings.map(findingText).join('\n'),
    [
      ...(ceilings ? [ceilingsText(ceilings)] : []),
      conditionsLine(report),
      verdictLine(report),
    ].join('\n'),
  ]);
}
