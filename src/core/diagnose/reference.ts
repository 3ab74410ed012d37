import { MARK } from '../compare/pair';
import { fitsF32 } from '../compare/simd';
import type { Values } from '../dtypes';
import { readValues } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';
import type { Sample } from './sample';
import { scratch } from './scratch';
import { isSeekable } from './windows';

/** For each element, the place in the reference that it is thought to hold, or −1 for none. */
export type Move = (flat: number) => number;

/** Places that lie far apart take a read each. */
const MAX_READS = 1 << 12;
/** One read takes as long as copying this many values. */
const READ_COST = 1 << 11;
/** Reading this many at once is quicker than the single reads that any screening takes. */
const WORTH_HOLDING = 1 << 15;
/** The most that is read at once. A tensor that fits is held, once screening has made a few reads. */
const PIECE_ELEMENTS = 1 << 19;
const READS_BEFORE_HOLDING = 16;

const valuesFor = ({ dtype }: Tensor) => (fitsF32(dtype) ? Float32Array : Float64Array);

/** Fresh memory takes as long as reading into it. */
const sparePieces: Values[] = [];

// Loops stand alone, since V8 is slow to optimise one in an async function.
function sourcesOf(places: Float64Array, move: Move): Float64Array {
  const sources = scratch(Float64Array, places.length);
  for (let at = 0; at < places.length; at++) sources[at] = move(places[at]);
  return sources;
}

/** Places in the reference, from `low` to `high`, and room for their values. */
interface Stretch {
  sources: Float64Array;
  values: Float64Array;
  low: number;
  high: number;
}

function stretchOf(sources: Float64Array, values: Float64Array): Stretch {
  let low = Infinity;
  let high = -1;
  for (let at = 0; at < sources.length; at++) {
    if (sources[at] >= 0 && sources[at] < low) low = sources[at];
    if (sources[at] > high) high = sources[at];
  }
  return { sources, values, low, high };
}

function pick(sources: Float64Array, near: Values, start: number, target: Float64Array): void {
  for (let at = 0; at < sources.length; at++) {
    const source = sources[at] - start;
    if (source >= 0 && source < near.length) target[at] = near[source];
  }
}

/** Values of the reference from anywhere. What is out of reach is NaN, which matches nothing. */
export class Reference {
  readonly count: number;
  /** All of a small tensor, or the start of one that cannot be read at random. */
  #held?: Values;
  #piece?: Values;
  #reads = 0;

  private constructor(
    readonly tensor: Tensor,
    /** Saves a read for a place that it holds. */
    readonly glance: Sample,
  ) {
    this.count = elementCount(tensor.shape);
  }

  static async of(tensor: Tensor, glance: Sample, budget: number): Promise<Reference> {
    const reference = new Reference(tensor, glance);
    const room = Math.max(budget, WORTH_HOLDING);
    if (glance.windows.isWhole && !glance.marks.includes(MARK.ignored))
      reference.#held = glance.ref;
    else if (reference.count <= room || !isSeekable(tensor)) await reference.#hold(room);
    return reference;
  }

  /** The value, if it takes no read. Most are screened and dropped, and a promise would cost more. */
  atHand(flat: number): number | undefined {
    if (!(flat >= 0 && flat < (this.#held?.length ?? this.count))) return NaN;
    return this.#held ? this.#held[flat] : this.#known(flat, flat + 1)?.[0];
  }

  async at(flat: number): Promise<number> {
    return this.atHand(flat) ?? (await this.range(flat, flat + 1))[0];
  }

  /** The values from `from` up to `to`, or to where they are out of reach. Do not change them. */
  async range(from: number, to: number): Promise<Values> {
    const end = Math.min(to, this.count);
    const known = this.#known(from, end);
    if (known) return known;
    if (this.count > PIECE_ELEMENTS || ++this.#reads <= READS_BEFORE_HOLDING)
      return readValues(this.tensor, from, end - from, scratch(Float64Array, end - from));
    return (await this.#hold(this.count)).subarray(from, end);
  }

  /** What a sample would hold if the move were true. */
  async moved({ windows, flat, length }: Sample, move: Move): Promise<Float64Array> {
    const all = stretchOf(sourcesOf(flat, move), scratch(Float64Array, length).fill(NaN));
    const byWindow = windows.ranges.map(({ count }, index) => {
      const [from, to] = [index * windows.pitch, index * windows.pitch + count];
      return stretchOf(all.sources.subarray(from, to), all.values.subarray(from, to));
    });
    // Each window of a transposed tensor draws on all of the reference.
    const apart = byWindow.reduce((sum, { low, high }) => sum + Math.max(0, high - low), 0);
    const stretches = apart > all.high - all.low ? [all] : byWindow;
    for (const stretch of stretches) await this.#gather(stretch, MAX_READS / stretches.length);
    return all.values;
  }

  /** Nothing may be read afterwards. */
  release(): void {
    if (this.#piece) sparePieces.push(this.#piece);
    this.#piece = this.#held = undefined;
  }

  /** It serves either to hold the tensor or to pass through one that is not held. */
  #takePiece(): Values {
    if (this.#piece) return this.#piece;
    const [spare, Kind] = [sparePieces.pop(), valuesFor(this.tensor)];
    return (this.#piece = spare instanceof Kind ? spare : new Kind(PIECE_ELEMENTS));
  }

  async #hold(most: number): Promise<Values> {
    const count = Math.min(this.count, most);
    const values =
      count <= PIECE_ELEMENTS ? this.#takePiece() : new (valuesFor(this.tensor))(count);
    return (this.#held = await readValues(this.tensor, 0, count, values));
  }

  #known(from: number, to: number): Values | undefined {
    if (this.#held) return this.#held.subarray(from, to);
    const { ranges, pitch } = this.glance.windows;
    const index = ranges.findIndex(({ start, count }) => from >= start && to <= start + count);
    if (index < 0) return undefined;
    const at = index * pitch + from - ranges[index].start;
    return this.glance.ref.subarray(at, at + to - from);
  }

  async #gather({ sources, values, low, high }: Stretch, reads: number): Promise<void> {
    const end = Math.min(high + 1, this.count);
    if (low >= end) return;
    const known = this.#known(low, end);
    if (known) {
      pick(sources, known, low, values);
    } else if (end - low <= READ_COST * Math.min(reads, sources.length)) {
      const piece = this.#takePiece();
      for (let start = low; start < end; start += piece.length) {
        const count = Math.min(piece.length, end - start);
        pick(sources, await readValues(this.tensor, start, count, piece), start, values);
      }
    } else {
      // An odd step meets every lane.
      const step = Math.ceil(sources.length / reads) | 1;
      for (let at = 0; at < sources.length; at += step) values[at] = await this.at(sources[at]);
    }
  }
}
