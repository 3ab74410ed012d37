import { challengeTally } from '../../core/protocol/challenge-text';
import { countOf } from '../../core/protocol/number-text';
import { worstVerdict, type Result } from '../../core/protocol/result';
import type { CaseOutline } from '../../core/protocol/run';
import type { ReportSection } from '../../core/report';
import { EXIT_CODES, type Outcome } from './command';
import { displayPath, findingText } from './findings-text';
import { resultText } from './result-text';

export interface CaseResult {
  /** As the user gave it, or as it was found. */
  path: string;
  result: Result;
  /** Unset where only the files were checked. */
  outline?: CaseOutline;
  /** Set where a report is to be written. */
  section?: ReportSection;
}

const caseText = ({ result, outline }: CaseResult): string =>
  outline
    ? resultText(result, { stepName: outline.stepName })
    : result.findings.map(findingText).join('\n');

/** A passing case takes one line. */
function severalText(cases: readonly CaseResult[]): string {
  const passed = cases.filter(({ result }) => result.verdict === 'pass');
  const adapters = new Set(cases.flatMap(({ result }) => result.adapter?.name ?? []));
  const lines = passed.map(({ path, result, outline }) => {
    if (!outline) return `✓ ${displayPath(path)}`;
    const notes = result.findings.map((finding) => `\n    ${findingText(finding)}`).join('');
    const own = result.rows.filter(({ challenge }) => !challenge);
    const tally = [countOf(own.length, 'row'), ...challengeTally(result.rows)].join(', ');
    return `✓ ${displayPath(path)}  ${tally}${notes}`;
  });
  const troubled = cases.filter((entry) => !passed.includes(entry));
  const share = `${passed.length} of ${countOf(cases.length, 'case')}`;
  const summary = cases.some(({ outline }) => outline)
    ? `${share} passed${adapters.size > 0 ? ` on ${[...adapters].join(', ')}` : ''}.`
    : `The files of ${share} are in order. No numbers were checked.`;
  return [
    lines.join('\n'),
    ...troubled.map((entry) => `✕ ${displayPath(entry.path)}\n${caseText(entry)}`),
    summary,
  ]
    .filter(Boolean)
    .join('\n\n');
}

/** `asList` keeps the JSON of a folder in one shape, however few cases it holds. */
export function casesOutcome(cases: readonly CaseResult[], asList: boolean): Outcome {
  const verdict = worstVerdict(cases.map(({ result }) => result.verdict));
  const list = cases.map(({ path, result }) => ({ ...result, case: path }));
  return {
    exitCode: EXIT_CODES[verdict],
    sections: cases.flatMap(({ section }) => section ?? []),
    json: asList ? { version: 1, verdict, cases: list } : cases[0].result,
    text: () => (cases.length === 1 ? caseText(cases[0]) : severalText(cases)),
  };
}
