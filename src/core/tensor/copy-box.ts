import { dataView, typedView, type ArrayKind } from '../dtypes/typed-view';

/** Few enough steps of a far stride to stay in the cache. */
const TILE = 32;
const TURN_TILE = 128;

type Cells = Uint8Array | Uint16Array | Int32Array;

/** One axis of a copy, with its steps in bytes through the source and the target. */
export interface Axis {
  size: number;
  from: number;
  to: number;
}

export interface Box {
  axes: Axis[];
  from: number;
  to: number;
}

const CELL_ARRAYS: Partial<Record<number, ArrayKind<Cells>>> = {
  1: Uint8Array,
  2: Uint16Array,
  4: Int32Array,
};

/** Eight lines at once, so that each visit to a far part of the source brings eight cells. */
function turnLines(
  source: Cells,
  start: number,
  fromStep: number,
  target: Cells,
  corner: number,
  toStep: number,
  count: number,
  lines: number,
): void {
  for (let next = 0; next < lines; next += 8) {
    // The last eight may repeat some.
    const line = Math.min(next, lines - 8);
    let from = start + line;
    let to = corner + line * toStep;
    for (const end = to + count; to < end; to++, from += fromStep) {
      target[to] = source[from];
      target[to + toStep] = source[from + 1];
      target[to + 2 * toStep] = source[from + 2];
      target[to + 3 * toStep] = source[from + 3];
      target[to + 4 * toStep] = source[from + 4];
      target[to + 5 * toStep] = source[from + 5];
      target[to + 6 * toStep] = source[from + 6];
      target[to + 7 * toStep] = source[from + 7];
    }
  }
}

/** Where the source's neighbours lie across the target's lines, copies them all and says so. */
function transpose(
  source: Uint8Array,
  target: Uint8Array,
  origin: Omit<Box, 'axes'>,
  line: Axis,
  across: Axis,
  cellBytes: number,
): boolean {
  const Kind = CELL_ARRAYS[cellBytes];
  const isTurned = line.to === cellBytes && across.from === cellBytes && across.size >= 8;
  const starts = [source.byteOffset, target.byteOffset, origin.from];
  if (!Kind || !isTurned || starts.some((start) => start % cellBytes !== 0)) return false;
  const cells = (bytes: number): number => Math.floor(bytes / cellBytes);
  const [sourceCells, targetCells] = [source, target].map((bytes) =>
    typedView(Kind, bytes, cells(bytes.length)),
  );
  const [fromStep, toStep] = [cells(line.from), cells(across.to)];
  for (let first = 0; first < line.size; first += TURN_TILE) {
    const count = Math.min(TURN_TILE, line.size - first);
    const [from, to] = [cells(origin.from) + first * fromStep, cells(origin.to) + first];
    turnLines(sourceCells, from, fromStep, targetCells, to, toStep, count, across.size);
  }
  return true;
}

function copyLine(
  source: DataView,
  from: number,
  target: DataView,
  to: number,
  count: number,
  { from: fromStep, to: toStep }: Axis,
  cellBytes: number,
): void {
  if (cellBytes === 4) {
    for (; count > 0; count--, from += fromStep, to += toStep) {
      target.setInt32(to, source.getInt32(from, true), true);
    }
    return;
  }
  for (; count > 0; count--, from += fromStep, to += toStep) {
    let byte = 0;
    for (; byte + 2 <= cellBytes; byte += 2) {
      target.setInt16(to + byte, source.getInt16(from + byte, true), true);
    }
    if (byte < cellBytes) target.setInt8(to + byte, source.getInt8(from + byte));
  }
}

export function copyBox(source: Uint8Array, target: Uint8Array, box: Box, cellBytes: number): void {
  const single = { size: 1, from: 0, to: 0 };
  const [line = single, ...others] = box.axes
    .filter(({ size }) => size > 1)
    .sort((a, b) => Math.abs(a.to) - Math.abs(b.to));
  const [across = single, ...outer] = others.sort((a, b) => Math.abs(a.from) - Math.abs(b.from));
  const [sourceView, targetView] = [dataView(source), dataView(target)];
  const isSolid = line.from === cellBytes && line.to === cellBytes && line.size >= TILE;
  const tile = isSolid ? line.size : TILE;
  for (const origin of originsOf(outer, box.from, box.to)) {
    if (!isSolid && transpose(source, target, origin, line, across, cellBytes)) continue;
    for (let first = 0; first < line.size; first += tile) {
      const count = Math.min(tile, line.size - first);
      let from = origin.from + first * line.from;
      let to = origin.to + first * line.to;
      for (let i = 0; i < across.size; i++, from += across.from, to += across.to) {
        if (isSolid) target.set(source.subarray(from, from + count * cellBytes), to);
        else copyLine(sourceView, from, targetView, to, count, line, cellBytes);
      }
    }
  }
}

export function* originsOf(axes: Axis[], from: number, to: number): Generator<Omit<Box, 'axes'>> {
  const axis = axes.at(-1);
  if (!axis) {
    yield { from, to };
    return;
  }
  const inner = axes.slice(0, -1);
  for (let i = 0; i < axis.size; i++) {
    yield* originsOf(inner, from + i * axis.from, to + i * axis.to);
  }
}
