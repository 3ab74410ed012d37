import { countOf, countText } from '../../../core/protocol/number-text';
import { isFailure, type Result } from '../../../core/protocol/result';
import { rowName, visible } from '../format';

/** A result in one line, the answer first. */
export function summaryOf(
  { verdict, rows, firstFailure, findings }: Result,
  stepName: string,
): string {
  if (verdict === 'pass') {
    const passes = rows.filter((row) => row.verdict === 'pass').length;
    const informing =
      rows.length > passes ? `, ${countText(rows.length - passes)} only inform` : '';
    return `${countOf(passes, 'check')} within limits${informing}`;
  }
  if (verdict === 'error' || !firstFailure)
    return visible(findings.at(0)?.message.split('\n')[0] ?? 'Nothing was checked.');
  const step = rows.some(({ step }) => step > 0) ? `, ${stepName} ${firstFailure.step}` : '';
  const share = `${countText(rows.filter(isFailure).length)} of ${countOf(rows.length, 'row')}`;
  return `First at ${rowName(firstFailure)}${visible(step)} · ${share}`;
}
