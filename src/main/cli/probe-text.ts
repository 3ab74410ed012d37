import { readFileSync } from 'node:fs';
import { invocationText } from '../../core/protocol/invocation-text';
import { indexText, valueText } from '../../core/protocol/number-text';
import type { Plot, ProbeResult, Trace } from '../../core/protocol/probe';
import {
  lineValues,
  plotPlaceText,
  writerText,
  type TraceView,
} from '../../core/protocol/trace-view';
import { colors } from './colors';
import { displayPath, findingText } from './findings-text';
import { plainText } from './plain-text';
import { tableText } from './table-text';

export interface Probed {
  result: ProbeResult;
  view?: TraceView;
  plot?: Plot;
}

const MAX_SOURCE_COLUMNS = 64;
const BAR_COLUMNS = 32;

/** The lines that have values, file by file, with the values beside them. */
function listing(result: ProbeResult, trace: Trace, view: TraceView): string[] {
  const lines = lineValues(result, trace, view);
  return [...new Set(lines.map(({ file }) => file))].map((file) => {
    const source = readFileSync(file, 'utf8')
      .replace(/^\uFEFF/, '')
      .split(/\r\n?|\n/);
    const own = lines
      .filter((entry) => entry.file === file)
      .map((entry) => ({
        ...entry,
        code: plainText(source[entry.line - 1].replaceAll('\t', '  ').trimEnd()),
      }));
    const width = Math.min(MAX_SOURCE_COLUMNS, Math.max(...own.map(({ code }) => code.length)));
    const rows = own.map(({ line, code, parts, isStore }) => {
      const cut = code.length > width ? `${code.slice(0, width - 1)}…` : code.padEnd(width);
      return `${isStore ? '▶' : ' '}${String(line).padStart(4)}  ${cut}  ${colors.cyan(plainText(parts.join('   ')))}`;
    });
    return [displayPath(file), ...rows].join('\n');
  });
}

function plotText(plot: Plot): string {
  const { label, workgroup, series, poison } = plot;
  const finite = series[0].values.filter((value) => typeof value === 'number');
  const [least, greatest] = [Math.min(...finite), Math.max(...finite)];
  const bar = (local: number): string => {
    const value = series[0].values[local];
    if (series.length > 1 || typeof value !== 'number' || least === greatest) return '';
    return '█'.repeat(1 + Math.round(((BAR_COLUMNS - 1) * (value - least)) / (greatest - least)));
  };
  const columns = series.map(({ name, values }) => ({
    title: plainText(label + name),
    alignRight: true,
    cell: (local: number) => (values[local] === null ? '–' : valueText(values[local])),
  }));
  const table = tableText<number>(
    [{ title: 'local', cell: String, alignRight: true }, ...columns, { title: '', cell: bar }],
    [...series[0].values.keys()],
  );
  const remark = poison === undefined ? '' : `\n${valueText(poison)} is the poison value.`;
  return `Across workgroup ${indexText(workgroup)}, ${plainText(plotPlaceText(plot))}:\n${table}${remark}`;
}

function sideText({ result, view, plot }: Probed, label: string): string {
  const { stage, step, pass, passes, trace, element, writers, findings } = result;
  const where = [`Stage "${stage}"`, step > 0 && `step ${step}`, passes > 1 && `pass ${pass}`];
  const store = writers.at(0);
  const isWriter = trace?.invocation.global.join() === store?.invocation.global.join();
  const head = [
    plainText(`${label}${where.filter(Boolean).join(', ')}.`),
    element && plainText(writerText(result)),
    store && `${displayPath(store.file)}:${store.line}:${store.column}`,
    trace &&
      !isWriter &&
      `The values are those of invocation ${invocationText(trace.invocation, result)}.`,
  ];
  return [
    head.filter(Boolean).join(' '),
    ...(trace && view ? listing(result, trace, view) : []),
    plot && plotText(plot),
    findings.map(findingText).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export const probeText = (sides: Probed[]): string =>
  sides
    .map((side, index) => sideText(side, sides.length > 1 ? `${'AB'[index]}: ` : ''))
    .join('\n\n');
