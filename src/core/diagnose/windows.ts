import type { Measurement } from '../compare';
import { MARK } from '../compare/pair';
import { lineLength } from '../compare/shapes';
import { elementCount, type Tensor } from '../tensor/tensor';

/** The stretches of a row that a sample holds: whole lines, or equal parts of long lines. */
export interface Windows {
  /** In C order. Only the last of a line or of the tensor is shorter than `pitch`. */
  ranges: { start: number; count: number }[];
  pitch: number;
  /** The length of the sample's lines, which is `pitch` where the tensor's do not fit. */
  lineLength: number;
  isWhole: boolean;
}

/** Fewer and longer for the smallest samples, since each window costs two reads. */
const MIN_WINDOW = 1 << 8;
const MIN_WINDOWS = 8;
const MAX_WINDOW = 1 << 13;

/** Compressed data is quick only from front to back. */
export const isSeekable = ({ source }: Tensor): boolean =>
  source.bytes !== undefined || source.region !== undefined;

/** Places that the comparison has shown to matter. */
function landmarks({ job, mismatches, totals, margins }: Measurement): number[] {
  const { marks } = job.pair;
  const marked = (['unwritten', 'readsOutput'] as const).flatMap((kind) =>
    marks && totals.sum[kind] > 0 ? [marks.indexOf(MARK[kind]), marks.lastIndexOf(MARK[kind])] : [],
  );
  const worst = mismatches.count > 0 ? mismatches.worst.at : totals.largestError.at;
  const worstLine = mismatches.count > 0 ? NaN : margins.worstLine.line * job.whole.columns;
  const { first, last } = mismatches;
  return [first, last, worst, worstLine, totals.firstNonFinite, ...marked].filter(Number.isFinite);
}

const spread = (first: number, last: number, count: number): number[] =>
  Array.from({ length: count }, (_, at) =>
    Math.round(first + ((last - first) * at) / Math.max(count - 1, 1)),
  );

/**
 * About `size` elements: all of a row that is no larger, and otherwise its landmarks, with half of
 * the rest between the first and the last mismatch.
 */
export function chooseWindows(measurement: Measurement, size: number, budget: number): Windows {
  const { job, shape, mismatches } = measurement;
  const [count, line] = [elementCount(shape), lineLength(shape)];
  if (count <= size) {
    return { ranges: [{ start: 0, count }], pitch: count, lineLength: line, isWhole: true };
  }
  const sides = [job.pair.got, job.pair.ref];
  // A strided file takes a read for each column of each window, however many lines that holds.
  const wanted = sides.some(({ strides, source }) => strides && !source.bytes)
    ? size / (MIN_WINDOWS / 2)
    : Math.min(MAX_WINDOW, Math.max(MIN_WINDOW, size / MIN_WINDOWS));
  const holdsLines = line <= size / (MIN_WINDOWS / 2);
  const pitch = holdsLines
    ? line * Math.max(1, Math.floor(wanted / line))
    : 2 ** Math.floor(Math.log2(wanted));
  const span = holdsLines ? count : line;
  const perSpan = Math.ceil(span / pitch);
  const slotOf = (flat: number): number =>
    Math.floor(flat / span) * perSpan + Math.floor((flat % span) / pitch);

  const room = Math.floor(size / pitch);
  const [first, last] = mismatches.count > 0 ? [mismatches.first, mismatches.last] : [0, count - 1];
  const marked = new Set(landmarks(measurement).map(slotOf));
  const half = Math.max(room - marked.size, 2) >> 1;
  const slots =
    count <= budget || sides.every(isSeekable)
      ? [
          ...marked,
          // Its ends are landmarks.
          ...spread(slotOf(first), slotOf(last), half + 2),
          // One more, so that the two spreads differ where everything is wrong.
          ...spread(0, slotOf(count - 1), half + 1),
        ]
      : spread(0, room - 1, room);
  const ranges = [...new Set(slots)]
    .sort((a, b) => a - b)
    .map((slot) => {
      const offset = (slot % perSpan) * pitch;
      const start = Math.floor(slot / perSpan) * span + offset;
      return { start, count: Math.min(pitch, span - offset) };
    });
  return { ranges, pitch, lineLength: holdsLines ? line : pitch, isWhole: false };
}
