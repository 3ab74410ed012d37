import { elementCount, type Tensor } from '../tensor/tensor';
import { MIN_LINE_VALUES } from './rules';
import { lineLength, squeeze } from './shapes';

/** A rectangle of the tensor, seen as lines by columns. */
export interface Block {
  line: number;
  column: number;
  lines: number;
  columns: number;
}

/** Small enough that both sides stay in a core's cache. */
export const CHUNK_ELEMENTS = 1 << 15;
/** One thread's unit of work. */
export const TILE_ELEMENTS = 1 << 21;
export const MAX_TILE_LINES = TILE_ELEMENTS / MIN_LINE_VALUES;
const TILE_COLUMNS = 1 << 14;
/** With no more lines than this, a tile spans them all. */
const FEW_LINES = 512;
/** Makes the reads of a tile long both along its lines and down its columns. */
const SQUARE_LINES = 2048;
/** For long reads down the columns, with lines that are still worth a SIMD loop. */
const TALL_LINES = 8192;

export function wholeBlock(shape: readonly number[]): Block {
  const count = elementCount(shape);
  const columns = lineLength(shape) < MIN_LINE_VALUES ? count : lineLength(shape);
  return { line: 0, column: 0, lines: count === 0 ? 0 : count / columns, columns };
}

/** Cuts a block into parts of at most this size, by line and then by column. */
function divide(block: Block, lines: number, columns: number): Block[] {
  const parts: Block[] = [];
  for (let down = 0; down < block.lines; down += lines) {
    for (let across = 0; across < block.columns; across += columns) {
      parts.push({
        line: block.line + down,
        column: block.column + across,
        lines: Math.min(lines, block.lines - down),
        columns: Math.min(columns, block.columns - across),
      });
    }
  }
  return parts;
}

/** Stored column by column, as in Fortran order. */
function isColumnMajor({ shape, strides }: Tensor): boolean {
  const steps = strides?.filter((_, axis) => shape[axis] > 1).map(Math.abs) ?? [];
  return steps.some((step) => step > 0 && step < steps[steps.length - 1]);
}

/** The number of lines that a tile should span, or undefined for as many whole lines as fit. */
function tileLines(whole: Block, sides: Tensor[]): number | undefined {
  const turned = sides.filter(isColumnMajor);
  // With more axes, neighbouring lines lie far apart, and only all of them fill a read.
  if (turned.some(({ shape }) => squeeze(shape).length > 2)) return MAX_TILE_LINES;
  if (turned.length > 0) return turned.length === sides.length ? TALL_LINES : SQUARE_LINES;
  // A compressed source is quick only from front to back.
  if (sides.some(({ source }) => !source.bytes && !source.region)) return undefined;
  if (whole.columns <= TILE_COLUMNS) return undefined;
  return whole.lines <= FEW_LINES ? whole.lines : TILE_ELEMENTS / TILE_COLUMNS;
}

/** Depends on the tensors alone, so that the number of threads never changes a figure. */
export function tilesOf(whole: Block, sides: Tensor[]): Block[] {
  const lines = Math.min(tileLines(whole, sides) ?? 1, whole.lines);
  const columns = Math.min(whole.columns, 2 ** Math.floor(Math.log2(TILE_ELEMENTS / lines)));
  return divide(whole, Math.floor(TILE_ELEMENTS / columns), columns);
}

export function chunksOf(block: Block, elements = CHUNK_ELEMENTS): Block[] {
  const columns = Math.min(block.columns, elements);
  return divide(block, Math.floor(elements / columns), columns);
}

/** The unbroken ranges of C order that make up a block, each with its place in the block. */
export function runsOf(block: Block, whole: Block): { start: number; count: number; at: number }[] {
  const start = block.line * whole.columns + block.column;
  if (block.columns === whole.columns)
    return [{ start, count: block.lines * block.columns, at: 0 }];
  return Array.from({ length: block.lines }, (_, line) => ({
    start: start + line * whole.columns,
    count: block.columns,
    at: line * block.columns,
  }));
}

export function overlap(a: Block, b: Block): Block | undefined {
  const line = Math.max(a.line, b.line);
  const column = Math.max(a.column, b.column);
  const lines = Math.min(a.line + a.lines, b.line + b.lines) - line;
  const columns = Math.min(a.column + a.columns, b.column + b.columns) - column;
  return lines > 0 && columns > 0 ? { line, column, lines, columns } : undefined;
}

/** The blocks that make up a range of C order: the end of a line, whole lines, and a start. */
export function blocksOfRange(whole: Block, start: number, end: number): Block[] {
  if (start >= end) return [];
  const [line, column] = [Math.floor(start / whole.columns), start % whole.columns];
  const lines = column === 0 ? Math.floor((end - start) / whole.columns) : 0;
  const columns = Math.min(whole.columns - column, end - start);
  const block = { line, column, lines: Math.max(lines, 1), columns };
  return [block, ...blocksOfRange(whole, start + block.lines * columns, end)];
}
