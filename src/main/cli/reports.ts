import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { findingsOf } from '../../core/errors';
import { plainText } from '../../core/plain-text';
import { errorResult, type Finding } from '../../core/protocol/result';
import { foreignInputs, type ReportSection } from '../../core/report';
import { reportHtml } from '../../core/report/html';
import { makeFolder, writeWhole, writing } from '../engine/atomic-write';
import { onFile } from '../engine/file-source';
import type { Outcome } from './command';
import { displayPath } from './findings-text';
import { junitXml, resultSuite } from './junit';
import type { ReportFlags } from './report-flags';

const HEAD_BYTES = 64;
const REPORT_START = /^\s*<(\?xml|testsuite|!doctype html|html)/i;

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

/** Whether the path holds nothing, or a report. */
function holdsNothingElse(path: string): boolean {
  const stats = onFile(path, () => statSync(path, { throwIfNoEntry: false }));
  if (!stats?.isFile() || stats.size === 0) return true;
  const head = Buffer.alloc(HEAD_BYTES);
  onFile(path, () => {
    const descriptor = openSync(path, 'r');
    try {
      readSync(descriptor, head);
    } finally {
      closeSync(descriptor);
    }
  });
  return REPORT_START.test(head.toString());
}

/**
 * For a command that never began, or whose other report could not be written. Its words may be out
 * of place, as in `run --junit a.case.yaml`, so nothing but a report is replaced.
 */
export async function writeErrorReports(flags: ReportFlags, errors?: Finding[]): Promise<void> {
  for (const kind of ['junit', 'html'] as const) {
    const path = flags[kind];
    try {
      if (path !== undefined && holdsNothingElse(path))
        await writeReports({ [kind]: path }, { errors });
    } catch (error) {
      const [{ message }] = findingsOf(error);
      if (!errors?.some((known) => known.message === message)) console.error(plainText(message));
    }
  }
}
