import { lineLength } from '../compare/shapes';
import { blocksOfRange, type Block } from '../compare/tiles';
import type { RowDetail } from '../protocol/detail';
import type { MapRegion } from '../protocol/result';
import { elementCount } from '../tensor/tensor';

export type MapLayout = RowDetail['map'];

/** A flat tensor up to this long is drawn as one row. */
const MAX_UNWRAPPED = 1024;

export function mapLayout(shape: readonly number[]): MapLayout {
  const count = elementCount(shape);
  const length = lineLength(shape);
  const wrapped = length === count && count > MAX_UNWRAPPED;
  // A power of two, so that a fault in one lane or one workgroup forms a stripe.
  const columns = wrapped ? 2 ** Math.ceil(Math.log2(count) / 2 + 0.5) : length;
  return { rows: count === 0 ? 0 : Math.ceil(count / columns), columns, wrapped };
}

/** The comparator's blocks that hold a region of the map. They may hold more. */
export function blocksOfRegion(map: MapLayout, whole: Block, region: MapRegion): Block[] {
  const { row, column, rows, columns } = region;
  if (map.columns === whole.columns) return [{ line: row, column, lines: rows, columns }];
  const end = Math.min((row + rows) * map.columns, whole.columns);
  return blocksOfRange(whole, row * map.columns, end);
}
