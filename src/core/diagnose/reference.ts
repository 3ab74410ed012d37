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
const MAX_SINGLE_READS = 1 << 12;
/** One read takes as long as copying this many values. */
const READ_COST = 1 << 11;
/** Reading this many at once is quicker than the single reads that screening takes. */
const WORTH_HOLDING = 1 << 17;

// Loops stand alone, since V8 is slow to optimise one in an async function.
function sourcesOf(places: Float64Array, move: Move): Float64Array {
  const sources = scratch(Float64Array, places.length);
  for (let at = 0; at < places.length; at++) sources[at] = move(places[at]);
  return sources;
}

function spanOf(sources: Float64Array): [low: number, high: number] {
  let low = Infinity;
  let high = -1;
  for (let at = 0; at < sources.length; at++) {
    if (sources[at] >= 0 && sources[at] < low) low = sources[at];
    if (sources[at] > high) high = sources[at];
  }
  return [low, high];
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

  private constructor(
    readonly tensor: Tensor,
    /** Saves a read for a place that it holds. */
    readonly glance: Sample,
    /** All of a small tensor, or the start of one that cannot be read at random. */
    readonly held?: Values,
  ) {
    this.count = elementCount(tensor.shape);
  }

  static async of(tensor: Tensor, glance: Sample, budget: number): Promise<Reference> {
    const count = elementCount(tensor.shape);
    if (glance.windows.isWhole && !glance.marks.includes(MARK.ignored))
      return new Reference(tensor, glance, glance.ref);
    const room = Math.max(budget, WORTH_HOLDING);
    if (count > room && isSeekable(tensor)) return new Reference(tensor, glance);
    const held = new (fitsF32(tensor.dtype) ? Float32Array : Float64Array)(Math.min(count, room));
    return new Reference(tensor, glance, await readValues(tensor, 0, held.length, held));
  }

  /** The value, if it takes no read. Most are screened and dropped, and a promise would cost more. */
  atHand(flat: number): number | undefined {
    if (!(flat >= 0 && flat < (this.held?.length ?? this.count))) return NaN;
    return this.held ? this.held[flat] : this.#known(flat, flat + 1)?.[0];
  }

  async at(flat: number): Promise<number> {
    return this.atHand(flat) ?? (await readValues(this.tensor, flat, 1))[0];
  }

  /** The values from `from` up to `to`, or to where they are out of reach. Do not change them. */
  async range(from: number, to: number): Promise<Values> {
    const end = Math.min(to, this.count);
    return this.#known(from, end) ?? readValues(this.tensor, from, end - from);
  }

  /** What a sample would hold if the move were true. */
  async moved({ windows, flat, length }: Sample, move: Move): Promise<Float64Array> {
    const values = scratch(Float64Array, length).fill(NaN);
    const sources = sourcesOf(flat, move);
    for (const [index, { count }] of windows.ranges.entries()) {
      const [from, to] = [index * windows.pitch, index * windows.pitch + count];
      const reads = MAX_SINGLE_READS / windows.ranges.length;
      await this.#gather(sources.subarray(from, to), values.subarray(from, to), reads);
    }
    return values;
  }

  #known(from: number, to: number): Values | undefined {
    if (this.held) return this.held.subarray(from, to);
    const { ranges, pitch } = this.glance.windows;
    const index = ranges.findIndex(({ start, count }) => from >= start && to <= start + count);
    if (index < 0) return undefined;
    const at = index * pitch + from - ranges[index].start;
    return this.glance.ref.subarray(at, at + to - from);
  }

  async #gather(sources: Float64Array, target: Float64Array, reads: number): Promise<void> {
    const [low, high] = spanOf(sources);
    if (high < 0 || low >= this.count) return;
    if (this.held || high - low < Math.max(4 * sources.length, READ_COST * Math.min(reads, 32))) {
      pick(sources, await this.range(low, high + 1), low, target);
      return;
    }
    // An odd step meets every lane.
    const step = Math.ceil(sources.length / reads) | 1;
    for (let at = 0; at < sources.length; at += step) target[at] = await this.at(sources[at]);
  }
}
