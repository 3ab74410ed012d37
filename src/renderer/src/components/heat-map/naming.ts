import { lineLength, squeeze, unravel } from '../../../../core/compare/shapes';
import type { RowDetail } from '../../../../core/protocol/detail';
import { indexText } from '../../../../core/protocol/number-text';
import { elementCount } from '../../../../core/tensor/tensor';
import type { Naming } from './types';

export const byNumbers = (rows: number): Naming => ({
  rowSizes: [rows],
  row: String,
  area: (area) =>
    `[${[area.rows, area.columns].map(([start, end]) => (end - start === 1 ? start : `${start}–${end - 1}`)).join(', ')}]`,
});

/** By the tensor's own indices, which findings and the worst elements use. */
export function byIndices({ shape, map }: Pick<RowDetail, 'shape' | 'map'>): Naming {
  const { rows, columns, wrapped } = map;
  if (shape.length === 2 && shape[1] === columns) return byNumbers(rows);
  const leading = shape.slice(0, shape.lastIndexOf(lineLength(shape)));
  const isMerged = squeeze(leading).length > 1;
  const cellText = (row: number, column: number): string =>
    indexText(unravel(Math.min(row * columns + column, elementCount(shape) - 1), shape));
  return {
    rowSizes: isMerged ? leading : [rows],
    row: (row) =>
      isMerged ? indexText(unravel(row, leading)) : String(wrapped ? row * columns : row),
    area({ rows: [top, bottom], columns: [left, right] }) {
      const [first, last] = [cellText(top, left), cellText(bottom - 1, right - 1)];
      return first === last ? first : `${first} to ${last}`;
    },
  };
}
