import { DTYPES } from '../dtypes';
import type { ByteSource, Runs } from './byte-source';
import { copyBox, originsOf, type Axis, type Box } from './copy-box';
import { contiguousStrides, type Tensor } from './tensor';

/** Reading across a gap of this size costs about as much as one more read. */
const CHEAP_GAP_BYTES = 4096;
const SCRATCH_BYTES = 1024 * 1024;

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
