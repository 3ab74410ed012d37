import { challengeWord } from '../../core/protocol/challenge-text';
import type { Challenge, Row, RowName } from '../../core/protocol/result';
import { colors } from './colors';
import { plainText } from './plain-text';

const TITLES: Record<Challenge['kind'], string> = { rival: 'Rivals', refusal: 'Refusals' };

function challengeLines(row: Row, challenge: Challenge, nameOf: (row: RowName) => string): string {
  const { kind, catcher, evidence = '' } = challenge;
  const name = plainText(row.tensor);
  const below = (text: string): string => `\n      ${plainText(text)}`;
  if (row.verdict !== 'pass')
    return `  ${colors.red('✕')} ${name}: ${challengeWord(kind, row)}${below(row.reason ?? '')}`;
  const lead = `  ${colors.green('✓')} ${name}:`;
  if (!catcher) return `${lead} ${plainText(evidence)}`;
  return `${lead} ${challengeWord(kind, row)} by ${nameOf(catcher)}${colors.dim(below(evidence))}`;
}

/** One paragraph for the rivals and one for the refusals, each with what caught it. */
export const challengesText = (rows: readonly Row[], nameOf: (row: RowName) => string): string[] =>
  Object.entries(TITLES).flatMap(([kind, title]) => {
    const lines = rows.flatMap((row) =>
      row.challenge?.kind === kind ? challengeLines(row, row.challenge, nameOf) : [],
    );
    return lines.length > 0 ? [title, ...lines].join('\n') : [];
  });
