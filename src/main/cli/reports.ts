import { dirname } from 'node:path';
import { errorResult, type Finding } from '../../core/protocol/result';
import { foreignInputs, type ReportSection } from '../../core/report';
import { reportHtml } from '../../core/report/html';
import { makeFolder, writeWhole, writing } from '../engine/atomic-write';
import type { Outcome } from './command';
import { displayPath } from './findings-text';
import { junitXml, resultSuite } from './junit';
import type { ReportFlags } from './report-flags';

/** What stands in for a command that ended before it had a result. */
const errorSection = (findings: Finding[]): ReportSection => ({
  name: 'kernelscope',
  runId: '',
  result: errorResult(findings),
  evidence: [],
  provenance: { versions: {}, inputs: [] },
});

async function write(path: string, text: string): Promise<void> {
  await writing(path, () => makeFolder(dirname(path)));
  await writeWhole(path, text);
}

/** Says that the command has not finished, so that a crash cannot leave an earlier pass in place. */
export function beginReports(flags: ReportFlags): Promise<void> {
  const message = 'The command did not finish.';
  return writeReports(flags, { errors: [{ kind: 'device', message }] });
}

export async function writeReports(
  { junit, html }: ReportFlags,
  { sections, suites, errors = [] }: Pick<Outcome, 'sections' | 'suites' | 'errors'>,
): Promise<void> {
  const shown = sections ?? [errorSection(errors)];
  if (junit !== undefined) await write(junit, junitXml(suites ?? shown.map(resultSuite)));
  if (html !== undefined) await write(html, reportHtml(shown));
  for (const path of new Set(shown.flatMap(({ provenance }) => foreignInputs(provenance)))) {
    console.error(`The report holds values from outside the case's folder: ${displayPath(path)}`);
  }
}
