import builder from 'junit-report-builder';
import { plainText } from '../../core/plain-text';
import type { MutationReport } from '../../core/protocol/mutate';
import { figureText } from '../../core/protocol/number-text';
import { isFailure, type Finding, type Result } from '../../core/protocol/result';
import type { SweepReport } from '../../core/protocol/sweep';
import { pointText } from '../../core/protocol/sweep-summary';
import type { ReportSection } from '../../core/report';
import { orderRemark } from '../../core/report/order-remark';
import { rowNamer } from '../../core/report/row-name';
import { displayPath, findingText } from './findings-text';

export interface Test {
  name: string;
  status: Result['verdict'] | 'skipped';
  message?: string;
  findings?: Finding[];
}

export interface Suite {
  name: string;
  /** That of the whole, which a finding may fail though every test passes. */
  verdict: Result['verdict'];
  findings: Finding[];
  tests: Test[];
  properties?: [name: string, value: string][];
}

export function resultSuite({ name, result, stepName, provenance }: ReportSection): Suite {
  const { verdict, rows, findings, adapter } = result;
  const nameOf = rowNamer(result, stepName);
  const findingsByRow = new Map<number | undefined, Finding[]>();
  for (const finding of findings)
    findingsByRow.set(finding.row, [...(findingsByRow.get(finding.row) ?? []), finding]);
  const tests = rows.map((row, index): Test => {
    // A diff excuses a row that is zero on both sides, which then checks nothing.
    const isFailed = row.verdict === 'fail' || (isFailure(row) && verdict !== 'pass');
    const measured = `Relative L1 ${figureText(row.relL1)}, limit ${row.limit.text}.`;
    return {
      name: nameOf(row),
      status: isFailed ? 'fail' : row.verdict === 'pass' ? 'pass' : 'skipped',
      message: `${row.origin ? `(${row.origin}) ` : ''}${row.reason ?? measured}`,
      findings: findingsByRow.get(index),
    };
  });
  const properties = [
    ...Object.entries(adapter ? { adapter: adapter.name, driver: adapter.driver } : {}),
    ...Object.entries(provenance.versions),
    ...provenance.inputs.map(({ path, bytes, sha256 }): [string, string] => [
      `input ${displayPath(path)}`,
      sha256 === null ? `${bytes} bytes` : `sha256:${sha256}`,
    ]),
  ];
  const general = findingsByRow.get(undefined) ?? [];
  const remark = orderRemark(result);
  if (remark) general.push({ kind: 'note', message: remark });
  return { name, verdict, findings: general, tests, properties };
}

export function mutationSuite({ verdict, findings, mutants, waived }: MutationReport): Suite {
  const statuses = { killed: 'pass', survived: 'fail', invalid: 'skipped' } as const;
  const nameOf = ({ file, line, column, description }: (typeof mutants)[number]): string =>
    `${displayPath(file)}:${line}:${column} ${description}`;
  const tests = [
    ...mutants.map((mutant) => ({
      name: nameOf(mutant),
      status: statuses[mutant.status],
      message: mutant.explanation,
    })),
    ...waived.map((mutant) => ({ name: nameOf(mutant), status: 'skipped' as const })),
  ];
  return { name: 'mutants', verdict, findings, tests };
}

export function sweepSuite({ verdict, findings, points }: SweepReport): Suite {
  const statuses = {
    pass: 'pass',
    fail: 'fail',
    vacuous: 'fail',
    error: 'error',
    refused: 'skipped',
    inconclusive: 'skipped',
  } as const;
  const tests = points.map((point) => ({
    name: pointText(point),
    status: statuses[point.verdict],
    message: point.reason,
  }));
  return { name: 'sweep', verdict, findings, tests };
}

/** XML cannot hold these, even escaped. */
const xmlText = (text: string): string =>
  plainText(text).replace(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');

export function junitXml(suites: readonly Suite[]): string {
  const report = builder.newBuilder();
  for (const { name, verdict, findings, tests, properties = [] } of suites) {
    const suite = report.testSuite().name(xmlText(name));
    for (const [key, value] of properties) suite.property(xmlText(key), xmlText(value));
    const message = findings.find(({ kind }) => kind !== 'note')?.message ?? 'A test failed.';
    const whole: Test = { name: 'verdict', status: verdict, message, findings };
    for (const test of [...tests, whole]) {
      const entry = suite.testCase().className(xmlText(name)).name(xmlText(test.name));
      const lines = (test.findings ?? []).map((finding) => xmlText(findingText(finding)));
      if (test.status === 'skipped') entry.skipped();
      if (test.status === 'fail') entry.failure(xmlText(test.message ?? ''));
      if (test.status === 'error') entry.error(xmlText(test.message ?? ''));
      if (lines.length > 0) entry.standardOutput(lines.join('\n'));
    }
  }
  return `${report.build()}\n`;
}
