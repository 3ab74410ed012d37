import { toHtml } from 'hast-util-to-html';
import { h } from 'hastscript';
import { plainText } from '../plain-text';
import { countOf, countText, figureText, indexText } from '../protocol/number-text';
import {
  isGeneralNote,
  worstVerdict,
  type Finding,
  type RowVerdict,
  type Result,
} from '../protocol/result';
import type { Evidence, ReportSection } from '.';
import { errorMap } from './error-map';
import { orderRemark } from './order-remark';
import { rowNamer } from './row-name';
import STYLE from './report.css?raw';
import { cellText, reportColumns } from './table';

type Child = ReturnType<typeof h> | string | null;

const POLICY = "default-src 'none'; style-src 'unsafe-inline'";
const GLYPHS = { pass: '✓', fail: '✕', error: '✕', vacuous: '○', info: '·' };
const WORST_SHOWN = 5;

const badge = (verdict: RowVerdict | Result['verdict']): Child =>
  h('span', { class: `verdict ${verdict}` }, `${GLYPHS[verdict]} ${verdict}`);

const table = (titles: string[], rows: Child[][]): Child =>
  h('table', [
    h(
      'thead',
      h(
        'tr',
        titles.map((title) => h('th', title)),
      ),
    ),
    h(
      'tbody',
      rows.map((cells) =>
        h(
          'tr',
          cells.map((cell) => h('td', [cell])),
        ),
      ),
    ),
  ]);

function rowsTable({ result: { rows }, stepName }: ReportSection): Child {
  const columns = reportColumns(rows, stepName);
  const cells = rows.map((row) =>
    columns.map((column) =>
      h('td', { class: column.kind }, [
        column.title === 'verdict' && column.kind === 'text'
          ? badge(row.verdict)
          : cellText(column, row),
      ]),
    ),
  );
  return h('table', [
    h(
      'thead',
      h(
        'tr',
        columns.map(({ title, kind }) => h('th', { class: kind }, title)),
      ),
    ),
    h(
      'tbody',
      cells.map((row) => h('tr', row)),
    ),
  ]);
}

function findingList(findings: Finding[]): Child {
  if (findings.length === 0) return null;
  const items = findings.map(({ kind, message, file, line }) => {
    const place = [file, line].filter((part) => part !== undefined).join(':');
    return h('li', [h('b', kind), ` ${plainText(message)} `, h('code', plainText(place))]);
  });
  return h('ul', items);
}

function evidenceOf({ result, stepName }: ReportSection, { row, detail, tile }: Evidence): Child[] {
  const { origin, reason = '' } = result.rows[row];
  const worst = detail.worst
    .slice(0, WORST_SHOWN)
    .map(({ index, got, ref, error }) => [
      indexText(index),
      ...[got, ref].flatMap(({ text, bits }) => [text, h('code', bits ?? '')]),
      figureText(error),
    ]);
  return [
    h('h3', `${rowNamer(result, stepName)(result.rows[row])}${origin ? ` (${origin})` : ''}`),
    h('p', plainText(reason)),
    findingList(result.findings.filter((finding) => finding.row === row)),
    errorMap(tile),
    table(['worst element', 'got', 'bits', 'reference', 'bits', '|d|'], worst),
  ];
}

function provenanceOf({ result: { adapter }, provenance }: ReportSection): Child[] {
  const device = adapter
    ? { adapter: `${adapter.name}${adapter.software ? ' (software)' : ''}`, driver: adapter.driver }
    : {};
  const facts = Object.entries<string | undefined>({ ...device, ...provenance.versions });
  const inputs = provenance.inputs.map(({ path, bytes, sha256, foreign }) => [
    `${plainText(path)}${foreign ? " (outside the case's folder)" : ''}`,
    countText(bytes),
    h('code', sha256 ?? 'too large to hash'),
  ]);
  return [
    h('p.info', facts.map(([name, value]) => `${name}: ${plainText(value ?? '')}`).join(' · ')),
    h('details', [
      h('summary', countOf(inputs.length, 'input')),
      table(['file', 'bytes', 'SHA-256'], inputs),
    ]),
  ];
}

function sectionOf(section: ReportSection, index: number): Child {
  const { name, result, evidence, stepName } = section;
  const { firstFailure, rows, findings, verdict } = result;
  const isMapped = ({ row }: Finding): boolean => evidence.some((shown) => shown.row === row);
  const nameOf = rowNamer(result, stepName);
  const placed = (finding: Finding): Finding =>
    finding.row === undefined
      ? finding
      : { ...finding, message: `${nameOf(rows[finding.row])}: ${finding.message}` };
  const first =
    firstFailure && `First failure: ${nameOf(firstFailure)}. ${firstFailure.reason ?? ''}`;
  const remark = orderRemark(result);
  const unmapped = findings.filter((finding) => !isMapped(finding) && !isGeneralNote(finding));
  return h('section', { id: `case-${index}` }, [
    h('h2', [badge(verdict), ` ${plainText(name)}`]),
    first === null ? null : h('p', plainText(first)),
    remark === undefined ? null : h('p.info', remark),
    ...evidence.slice(0, 1).flatMap((shown) => evidenceOf(section, shown)),
    h('details', { open: rows.length > 0 }, [
      h('summary', countOf(rows.length, 'row')),
      rowsTable(section),
    ]),
    findingList([...unmapped.map(placed), ...findings.filter(isGeneralNote)]),
    ...evidence.slice(1).flatMap((shown) => evidenceOf(section, shown)),
    ...provenanceOf(section),
  ]);
}

/** One page that needs no other file, runs no script and makes no request. */
export function reportHtml(sections: readonly ReportSection[]): string {
  const verdict = worstVerdict(sections.map(({ result }) => result.verdict));
  const links = sections.map(({ name, result }, index) =>
    h('li', [badge(result.verdict), ' ', h('a', { href: `#case-${index}` }, plainText(name))]),
  );
  const page = h('html', { lang: 'en' }, [
    h('head', [
      h('meta', { charset: 'utf-8' }),
      h('meta', { httpEquiv: 'Content-Security-Policy', content: POLICY }),
      h('meta', { name: 'viewport', content: 'width=device-width' }),
      h('title', `Kernelscope: ${verdict}`),
      h('style', STYLE),
    ]),
    h('body', [
      h('main', [
        h('h1', ['Kernelscope report: ', badge(verdict)]),
        sections.length > 1 ? h('ul', links) : null,
        ...sections.map(sectionOf),
      ]),
    ]),
  ]);
  return `<!doctype html>${toHtml(page)}\n`;
}
