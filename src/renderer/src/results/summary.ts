import { challengeTally } from '../../../core/protocol/challenge-text';
import { countOf, countText } from '../../../core/protocol/number-text';
import { isFailure, type Result } from '../../../core/protocol/result';
import { rowName, visible } from '../format';

export const FAULT_SUMMARY = 'The numbers match, but the kernel has a fault';

interface Side {
  verdict: Result['verdict'];
  summary: string;
}

/** Where only one side passes, it gets two words, since the line may be cut short. */
export function summaryOfSides(a: Side, b: Side): string {
  if (a.verdict === 'pass' && b.verdict !== 'pass') return `A passes. B: ${b.summary}`;
  if (b.verdict === 'pass' && a.verdict !== 'pass') return `B passes. A: ${a.summary}`;
  return `A: ${a.summary.replace(/\.$/, '')}. B: ${b.summary}`;
}

/** A result in one line, the answer first. */
export function summaryOf(
  { verdict, rows, firstFailure, findings }: Result,
  stepName: string,
): string {
  if (verdict === 'pass') {
    const passes = rows.filter((row) => row.verdict === 'pass' && !row.challenge).length;
    const informing = rows.filter((row) => row.verdict === 'info').length;
    return [
      `${countOf(passes, 'check')} within limits`,
      ...(informing > 0 ? [`${countText(informing)} only inform`] : []),
      ...challengeTally(rows),
    ].join(', ');
  }
  if (verdict === 'error' || !firstFailure)
    return visible(findings.at(0)?.message.split('\n')[0] ?? 'Nothing was checked.');
  const step =
    !firstFailure.challenge && rows.some(({ step }) => step > 0)
      ? `, ${stepName} ${firstFailure.step}`
      : '';
  const share = `${countText(rows.filter(isFailure).length)} of ${countOf(rows.length, 'row')}`;
  return `First at ${rowName(firstFailure)}${visible(step)} · ${share}`;
}
