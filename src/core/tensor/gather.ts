import { DTYPES } from '../dtypes';
import { dataView } from '../dtypes/typed-view';
import type { ByteSource, Runs } from './byte-source';
import { contiguousStrides, type Tensor } from './tensor';

/** Reading across a gap of this size costs about as much as one more read. */
const CHEAP_GAP_BYTES = 4096;
const SCRATCH_BYTES = 512 * 1024;
/** Few enough steps of a far stride to stay in the cache. */
const TILE = 32;

/** One axis of a copy, with its steps in bytes through the source and the target. */
interface Axis {
  size: number;
  from: number;
  to: number;
}

interface Box {
  axes: Axis[];
  from: number;
  to: number;
}

/** Cuts a C-order range of cells into boxes: two for each axis at most. */
function* boxesOf(axes: Axis[], from: number, start: number, end: number): Generator<Box> {
  const [axis, ...inner] = axes;
  for (let at = start; at < end;) {
    const index = Math.floor(at / axis.to);
    const base = index * axis.to;
    const whole = at === base ? Math.floor((end - at) / axis.to) : 0;
    const next = whole > 0 ? at + whole * axis.to : Math.min(end, base + axis.to);
    const origin = from + index * axis.from;
    if (whole > 0) {
      yield { axes: [{ ...axis, size: whole }, ...inner], from: origin, to: at };
    } else {
      for (const box of boxesOf(inner, origin, at - base, next - base)) {
        yield { ...box, to: base + box.to };
      }
    }
    at = next;
  }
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

function copyBox(source: Uint8Array, target: Uint8Array, box: Box, cellBytes: number): void {
  const single = { size: 1, from: 0, to: 0 };
  const [line = single, ...others] = box.axes.toSorted((a, b) => Math.abs(a.to) - Math.abs(b.to));
  const [across = single, ...outer] = others.sort((a, b) => Math.abs(a.from) - Math.abs(b.from));
  const [sourceView, targetView] = [dataView(source), dataView(target)];
  const isSolid = line.from === cellBytes && line.to === cellBytes && line.size >= TILE;
  const tile = isSolid ? line.size : TILE;
  for (const origin of originsOf(outer, box.from, box.to)) {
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

function* originsOf(axes: Axis[], from: number, to: number): Generator<Omit<Box, 'axes'>> {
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

/** The same copy, walking forwards through the source, with its nearest steps first. */
function inSourceOrder(box: Box): Box {
  let { from, to } = box;
  const axes = box.axes
    .filter(({ size }) => size > 1)
    .map((axis) => {
      if (axis.from >= 0) return axis;
      from += (axis.size - 1) * axis.from;
      to += (axis.size - 1) * axis.to;
      return { size: axis.size, from: -axis.from, to: -axis.to };
    });
  return { axes: axes.sort((a, b) => a.from - b.from), from, to };
}

async function readRuns(
  source: ByteSource,
  target: Uint8Array,
  offset: number,
  runs: Runs,
): Promise<void> {
  if (source.readRuns) return source.readRuns(target, offset, runs);
  for (let i = 0; i < runs.count; i++) {
    const run = target.subarray(i * runs.bytes, (i + 1) * runs.bytes);
    await source.readInto(run, offset + i * runs.stride);
  }
}

const spareScratch: Uint8Array[] = [];

/** Reads as many near axes at once as fit the scratch space, and packs runs of the next one. */
async function readBox(
  source: ByteSource,
  target: Uint8Array,
  { axes, ...corner }: Box,
  cellBytes: number,
): Promise<void> {
  const isNear = ({ from }: Axis, span: number): boolean => from - span <= CHEAP_GAP_BYTES;
  let span = cellBytes;
  let taken = 0;
  for (const axis of axes) {
    const wider = span + (axis.size - 1) * axis.from;
    if (!isNear(axis, span) || wider > SCRATCH_BYTES) break;
    span = wider;
    taken++;
  }
  const [next = { size: 1, from: 0, to: 0 }, ...outer] = axes.slice(taken);
  const skipsGaps = !isNear(next, span);
  const pitch = skipsGaps ? span : next.from;
  const batch = 1 + Math.floor((SCRATCH_BYTES - span) / Math.max(pitch, 1));
  const scratch = spareScratch.pop() ?? new Uint8Array(SCRATCH_BYTES);
  for (const origin of originsOf(outer, corner.from, corner.to)) {
    for (let first = 0; first < next.size; first += batch) {
      const count = Math.min(batch, next.size - first);
      const packed = scratch.subarray(0, span + (count - 1) * pitch);
      const offset = origin.from + first * next.from;
      if (skipsGaps)
        await readRuns(source, packed, offset, { count, bytes: span, stride: next.from });
      else await source.readInto(packed, offset);
      const part = [...axes.slice(0, taken), { size: count, from: pitch, to: next.to }];
      copyBox(packed, target, { axes: part, from: 0, to: origin.to + first * next.to }, cellBytes);
    }
  }
  spareScratch.push(scratch);
}

/** Fills `target` with the cells (elements, or blocks) of a strided tensor from `firstCell` on. */
export async function gather(
  { dtype, shape, strides = contiguousStrides(shape), source, byteOffset }: Tensor,
  firstCell: number,
  target: Uint8Array,
): Promise<void> {
  const { blockElements, blockBytes } = DTYPES[dtype];
  const last = shape.length - 1;
  const cells = shape.map((size, axis) => (axis === last ? size / blockElements : size));
  const axes = contiguousStrides(cells).map((step, axis) => ({
    size: cells[axis],
    from: (axis === last ? strides[axis] : strides[axis] / blockElements) * blockBytes,
    to: step * blockBytes,
  }));
  if (axes.length === 0) axes.push({ size: 1, from: 0, to: blockBytes });
  const start = firstCell * blockBytes;
  for (const part of boxesOf(axes, byteOffset, start, start + target.length)) {
    const box = inSourceOrder({ ...part, to: part.to - start });
    if (source.bytes) copyBox(source.bytes, target, box, blockBytes);
    else await readBox(source, target, box, blockBytes);
  }
}
