import type { Candidate, TuneResult } from '../../core/protocol/bench';
import {
  isImprovement,
  ranked,
  settingsText,
  spreadText,
  timeText,
  tuningOutcome,
} from '../../core/protocol/bench-text';
import { conditionsLine, figure, paragraphs } from './bench-text';
import { colors } from './colors';
import { findingText } from './findings-text';
import { plainText } from './plain-text';
import { resultText } from './result-text';
import { tableText } from './table-text';

const BAR_WIDTH = 30;

function candidatesTable(candidates: readonly Candidate[]): string {
  const slowest = candidates.findLast(({ times }) => times)?.times?.medianUs ?? 1;
  const outcome = ({ times, status, reason = '' }: Candidate): string =>
    times
      ? '█'.repeat(Math.ceil((BAR_WIDTH * times.medianUs) / slowest))
      : `✕ ${status}: ${plainText(reason)}`;
  return tableText<Candidate>(
    [
      ...Object.keys(candidates[0].settings).map((key) =>
        figure<Candidate>(plainText(key), ({ settings }) => plainText(String(settings[key]))),
      ),
      figure('median', ({ times }) => (times ? timeText(times.medianUs) : '')),
      figure('spread', ({ times }) => (times ? spreadText(times.spread) : '')),
      { title: '', cell: outcome },
    ],
    candidates,
  );
}

export function tuneText(result: TuneResult, written: boolean): string {
  const { candidates, winner, findings, space } = result;
  if (candidates.length === 0) return resultText(result);
  const writing = written
    ? `Wrote ${settingsText(winner?.settings ?? {})}.`
    : '--write puts it in the case.';
  const flag =
    result.verdict === 'pass'
      ? colors.green('✓ PASS')
      : colors.red(`✕ ${result.verdict.toUpperCase()}`);
  return paragraphs([
    candidatesTable(ranked(candidates)),
    findings.map(findingText).join('\n'),
    [
      `Tried ${candidates.length} of ${space} candidates. Each was checked before it was timed.`,
      conditionsLine(result),
      `${flag}  ${plainText(tuningOutcome(result) + (isImprovement(result) && result.verdict === 'pass' ? ` ${writing}` : ''))}`,
    ].join('\n'),
  ]);
}
