import { statSync } from 'node:fs';
import { dirname } from 'node:path';
import { errorResult, type Finding } from '../../core/protocol/result';
import { foreignInputs, type ReportSection } from '../../core/report';
import { reportHtml } from '../../core/report/html';
import { makeFolder, writeWhole, writing } from '../engine/atomic-write';
import { onFile } from '../engine/file-source';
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

/** A pipe would get both reports. */
function unlessStream(path?: string): string | undefined {
  const stats =
    path === undefined ? undefined : onFile(path, () => statSync(path, { throwIfNoEntry: false }));
  return stats && !stats.isFile() && !stats.isDirectory() ? undefined : path;
}

/** Says that the command has not finished, so that a crash cannot leave an earlier pass in place. */
export function beginReports({ junit, html }: ReportFlags): Promise<void> {
  const message = 'The command did not finish.';
  const flags = { junit: unlessStream(junit), html: unlessStream(html) };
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
