import type { Row } from '../../../../core/protocol/result';
import type { ReportSection } from '../../../../core/report';
import { reportHtml } from '../../../../core/report/html';
import { tableCsv, tableMarkdown } from '../../../../core/report/table';
import { serveCalls } from '../../workers';

const rows: Row[] = [];

/** Each text is made of the rows that have been added. */
const writer = {
  add(items: Row[]): void {
    rows.push(...items);
  },
  CSV: (stepName?: string): string => tableCsv(rows, stepName),
  Markdown: (stepName?: string): string => tableMarkdown(rows, stepName),
  html: (section: ReportSection): Uint8Array =>
    new TextEncoder().encode(reportHtml([{ ...section, result: { ...section.result, rows } }])),
};

export type Writer = typeof writer;

serveCalls(writer);
