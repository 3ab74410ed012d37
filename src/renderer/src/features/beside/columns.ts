import { betweenText } from '../../../../core/protocol/beside';
import type { Row, RowVerdict } from '../../../../core/protocol/result';
import { errorText } from '../../../../core/report/unmeasured';
import type { Column, Tone } from '../../shell/feature';
import { useTableStore } from '../../stores/table';
import { useBesideStore } from './store';

type Cell = ReturnType<Column['cell']>;

const LOOKS: Record<RowVerdict, [glyph: string, tone: Tone]> = {
  pass: ['✓', 'pass'],
  fail: ['✕', 'fail'],
  vacuous: ['○', 'warn'],
  info: ['·', 'muted'],
};

function verdictCell(row: Row): Cell {
  const { verdict, count, reason } = row;
  const [glyph, tone] = LOOKS[verdict];
  const text = `${glyph} ${verdict}${count > 0 ? ` ${errorText(row)}` : ''}`;
  return { text, tone, title: reason };
}

export function sideColumns(): Column[] {
  const beside = useBesideStore();
  const table = useTableStore();
  const visible = () => beside.side !== null && table.showsCase;
  const whenCurrent = (cell: (index: number) => Cell) => (_: Row, index: number) =>
    beside.current ? cell(index) : { text: 'stale', tone: 'muted' as const };

  const columnB = whenCurrent((index) => {
    const { b, rows = [] } = beside.current ?? {};
    const row = b?.result.rows.at(rows.at(index)?.b ?? Infinity);
    if (row) return verdictCell(row);
    if (b?.result.verdict === 'error') return { text: 'could not run', tone: 'fail' };
    return { text: '–', tone: 'muted', title: 'B has no such row.' };
  });
  const between = whenCurrent((index) => {
    const found = beside.current?.rows.at(index)?.between ?? null;
    const text = betweenText(found);
    if (found?.kind === 'differs') return { text, title: text };
    if (found?.kind === 'identical') return { text, tone: 'pass' };
    return { text, tone: 'muted', title: found ? 'The same text on the same inputs.' : undefined };
  });

  return [
    {
      id: 'sideA',
      title: 'A against ref',
      about: 'The verdict and Σ|got − ref| / Σ|ref|',
      order: 1,
      widthPx: 98,
      cell: (row) => (table.stale ? { text: 'stale' } : verdictCell(row)),
      visible,
      replaces: ['verdict', 'relL1', 'limit', 'meanAbsRef', 'maxAbs', 'nonFinite'],
    },
    {
      id: 'sideB',
      title: 'B against ref',
      about: 'The verdict and Σ|got − ref| / Σ|ref|',
      order: 2,
      widthPx: 98,
      cell: columnB,
      visible,
    },
    {
      id: 'between',
      title: 'A against B',
      about: 'The first element whose bits differ, as A and B store it',
      order: 3,
      widthPx: 280,
      cell: between,
      visible,
    },
  ];
}
