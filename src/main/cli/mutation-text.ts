import { waiverOf, type Mutant, type MutationReport } from '../../core/protocol/mutate';
import { coverageCounts, mutantCounts } from '../../core/protocol/mutation-summary';
import { flowText } from '../../core/yaml/editing';
import { colors } from './colors';
import { displayPath, findingText } from './findings-text';
import { plainText } from './plain-text';

export interface MutationTextOptions {
  all?: boolean;
  waivers?: boolean;
}

const mutantLine = ({ file, line, column, description }: Mutant, status: string): string =>
  `${displayPath(file)}:${line}:${column}: ${status}: ${plainText(description)}`;

const explained = (head: string, explanation?: string): string =>
  explanation === undefined ? head : `${head}\n    ${plainText(explanation)}`;

function settledLine(mutant: Mutant): string {
  const status = mutant.killedBy === null ? 'invalid' : `killed by ${plainText(mutant.killedBy)}`;
  return explained(mutantLine(mutant, status), mutant.explanation);
}

/** The reason is left empty, which a case refuses, so that none is pasted unread. */
function waiversText(survivors: readonly Mutant[]): string[] {
  return [...new Set(survivors.map((mutant) => mutant.case))].map((path) => {
    const lines = survivors
      .filter((mutant) => mutant.case === path)
      .map((mutant) => `  - ${plainText(flowText(waiverOf(mutant, '')))}`);
    return [`# ${displayPath(path)}`, 'waive:', ...lines].join('\n');
  });
}

export function mutationText(report: MutationReport, options: MutationTextOptions): string {
  const { mutants, waived, coverage, findings, verdict } = report;
  const survivors = mutants.filter(({ status }) => status === 'survived');
  const settled = [
    ...mutants.filter(({ status }) => status !== 'survived').map(settledLine),
    ...waived.map((mutant) => explained(mutantLine(mutant, 'waived'), mutant.reason)),
  ];
  const missed = coverage
    .filter((file) => file.missed.length > 0)
    .map(
      (file) => `${displayPath(file.file)}: never ran, in whole or part: ${file.missed.join(', ')}`,
    );
  const mark = verdict === 'pass' ? colors.green('✓') : colors.red('✕');
  const wasTried = verdict === 'pass' || mutants.length + waived.length > 0;
  const sections = [
    options.all ? settled : [],
    survivors.map((it) => explained(mutantLine(it, colors.red('survived')), it.explanation)),
    ...(options.waivers ? waiversText(survivors).map((text) => [text]) : []),
    [...missed, ...findings.map(findingText)],
    wasTried ? [`${mark} ${mutantCounts(report)} ${coverageCounts(report)}`] : [],
  ];
  return sections
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');
}
