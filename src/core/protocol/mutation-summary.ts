import type { CoverageReport, MutationReport } from './mutate';
import { countOf, countText } from './number-text';

/** `120 mutants: 110 killed, 2 survived, 3 waived, 5 invalid.` */
export function mutantCounts({ mutants, waived }: MutationReport): string {
  const count = (wanted: string): number =>
    mutants.filter(({ status }) => status === wanted).length;
  const parts = Object.entries({
    killed: count('killed'),
    survived: count('survived'),
    waived: waived.length,
    invalid: count('invalid'),
  }).filter(([status, amount]) => amount > 0 || status === 'survived');
  const list = parts.map(([status, amount]) => `${countText(amount)} ${status}`).join(', ');
  return `${countOf(mutants.length + waived.length, 'mutant')}: ${list}.`;
}

/** `48 of 50 lines ran.` */
export function coverageCounts({ coverage }: CoverageReport): string {
  const ran = coverage.reduce((sum, file) => sum + file.ran.length, 0);
  const missed = coverage.reduce((sum, file) => sum + file.missed.length, 0);
  return `${countText(ran)} of ${countOf(ran + missed, 'line')} ran.`;
}
