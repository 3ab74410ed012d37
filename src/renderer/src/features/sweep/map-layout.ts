import type { Setting } from '../../../../core/protocol/run';
import type { SweepPoint } from '../../../../core/protocol/sweep';
import { paramsText } from '../../../../core/protocol/sweep-summary';

/** One param wraps at a power of two, so that a failure with a period lines up in columns. */
const WRAP = 16;

export interface Cell {
  point: SweepPoint;
  /** From 0. */
  row: number;
  column: number;
  label: string;
}

export interface MapLayout {
  /** The param that runs across. */
  across: string;
  cells: Cell[];
  /** Empty where one param is wrapped, and its cells carry their values. */
  columns: string[];
  rows: string[];
}

const ascending = (a: Setting, b: Setting): number =>
  typeof a === 'number' && typeof b === 'number' ? a - b : 0;

/** Lays out points that differ in their params alone. The param with the most values runs across. */
export function layOut(points: readonly SweepPoint[]): MapLayout {
  const valuesOf = (name: string): Setting[] =>
    [...new Set(points.map(({ params }) => params[name]))].sort(ascending);
  const [across = '', ...others] = Object.keys(points[0].params).sort(
    (a, b) => valuesOf(b).length - valuesOf(a).length,
  );
  const values = valuesOf(across);
  const columnOf = ({ params }: SweepPoint): number => values.indexOf(params[across]);
  if (others.length === 0) {
    const cells = points.map((point) => ({
      point,
      row: Math.floor(columnOf(point) / WRAP),
      column: columnOf(point) % WRAP,
      label: String(point.params[across] ?? ''),
    }));
    return { across, cells, columns: [], rows: [] };
  }
  const rowOf = ({ params }: SweepPoint): string =>
    paramsText(Object.fromEntries(others.map((name) => [name, params[name]])));
  const ranks = others.map(valuesOf);
  const byOthers = (a: SweepPoint, b: SweepPoint): number =>
    others
      .map((name, at) => ranks[at].indexOf(a.params[name]) - ranks[at].indexOf(b.params[name]))
      .find(Boolean) ?? 0;
  const rows = [...new Set(points.toSorted(byOthers).map(rowOf))];
  const cells = points.map((point) => ({
    point,
    row: rows.indexOf(rowOf(point)),
    column: columnOf(point),
    label: '',
  }));
  return { across, cells, columns: values.map(String), rows };
}

/** The nearest cell in a direction, keeping to the same line where that has one. */
export function neighbour(cells: readonly Cell[], from: Cell, down: number, right: number): Cell {
  const ahead = (cell: Cell): number =>
    (cell.row - from.row) * down + (cell.column - from.column) * right;
  const aside = (cell: Cell): number =>
    Math.abs((cell.row - from.row) * right + (cell.column - from.column) * down);
  const candidates = cells.filter((cell) => ahead(cell) > 0);
  return candidates.sort((a, b) => aside(a) - aside(b) || ahead(a) - ahead(b)).at(0) ?? from;
}
