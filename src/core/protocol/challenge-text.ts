import { countOf } from './number-text';
import type { Challenge, Row } from './result';

const WORDS: Record<Challenge['kind'], { pass: string; fail: string }> = {
  rival: { pass: 'caught', fail: 'not caught' },
  refusal: { pass: 'refused', fail: 'not refused' },
};

/** What a rival's or a refusal's verdict is called. */
export const challengeWord = (kind: Challenge['kind'], { verdict, challenge }: Row): string =>
  challenge?.stale ? 'not applied' : WORDS[kind][verdict === 'pass' ? 'pass' : 'fail'];

/** `5 rivals caught` and `2 refusals upheld`, where there are any. */
export function challengeTally(rows: readonly Row[]): string[] {
  const tally = (kind: Challenge['kind'], outcome: string): string[] => {
    const passed = rows.filter((row) => row.challenge?.kind === kind && row.verdict === 'pass');
    return passed.length > 0 ? [`${countOf(passed.length, kind)} ${outcome}`] : [];
  };
  return [...tally('rival', 'caught'), ...tally('refusal', 'upheld')];
}

/** What a passing row says, by its limit, where it tests something other than a distance. */
export const UPHELD_TEXTS: Partial<Record<string, (row: Row) => string>> = {
  holds: ({ condition = '', count }) =>
    `${condition} holds${count > 1 ? ` at all ${countOf(count, 'element')}` : ''}.`,
  untouched: ({ count }) => `No bit changed in ${countOf(count, 'element')}.`,
  guard: () => 'No store lands outside its buffer.',
};

/** A condition, a guard or an untouched region has a verdict, and no error to measure. */
export const hasFigures = ({ limit }: Row): boolean => UPHELD_TEXTS[limit.text] === undefined;
