import { readValues } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';
import type { Sample } from './sample';
import { isSeekable } from './windows';

/** For each element, the place in the reference that it is thought to hold, or −1 for none. */
export type Move = (flat: number) => number;

/** Places that lie far apart take a read each. */
const MAX_SINGLE_READS = 1 << 12;
/** One read takes as long as copying this many values. */
const READ_COST = 1 << 11;

/** Values of the reference from anywhere. What is out of reach is NaN, which matches nothing. */
export class Reference {
  readonly count: number;

  private constructor(
    readonly tensor: Tensor,
    /** Saves a read for a place that it holds. */
    readonly glance: Sample,
    /** All of a small tensor, or the start of one that cannot be read at random. */
    readonly held?: Float64Array,
  ) {
    this.count = elementCount(tensor.shape);
  }

  static async of(tensor: Tensor, glance: Sample, budget: number): Promise<Reference> {
    const count = elementCount(tensor.shape);
    if (count > budget && isSeekable(tensor)) return new Reference(tensor, glance);
    return new Reference(tensor, glance, await readValues(tensor, 0, Math.min(count, budget)));
  }

  async at(flat: number): Promise<number> {
    if (!(flat >= 0 && flat < (this.held?.length ?? this.count))) return NaN;
    if (this.held) return this.held[flat];
    return (this.#known(flat, flat + 1) ?? (await readValues(this.tensor, flat, 1)))[0];
  }

  async range(start: number, length: number): Promise<Float64Array> {
    const values = new Float64Array(length).fill(NaN);
    const from = Math.max(start, 0);
    const to = Math.min(start + length, this.held?.length ?? this.count);
    if (from >= to) return values;
    const known = this.#known(from, to);
    if (known) values.set(known, from - start);
    else await readValues(this.tensor, from, to - from, values.subarray(from - start));
    return values;
  }

  /** What a sample would hold if the move were true. */
  async moved({ windows, flat, length }: Sample, move: Move): Promise<Float64Array> {
    const values = new Float64Array(length).fill(NaN);
    for (const [index, { count }] of windows.ranges.entries()) {
      const target = values.subarray(index * windows.pitch, index * windows.pitch + count);
      const sources = flat.subarray(index * windows.pitch, index * windows.pitch + count).map(move);
      await this.#gather(sources, target, MAX_SINGLE_READS / windows.ranges.length);
    }
    return values;
  }

  #known(from: number, to: number): Float64Array | undefined {
    if (this.held) return this.held.subarray(from, to);
    const { ranges, pitch } = this.glance.windows;
    const index = ranges.findIndex(({ start, count }) => from >= start && to <= start + count);
    if (index < 0) return undefined;
    const at = index * pitch + from - ranges[index].start;
    return this.glance.ref.subarray(at, at + to - from);
  }

  async #gather(sources: Float64Array, target: Float64Array, reads: number): Promise<void> {
    let [low, high] = [Infinity, -1];
    for (const source of sources) {
      if (source < 0) continue;
      low = Math.min(low, source);
      high = Math.max(high, source);
    }
    if (high < 0) return;
    if (this.held || high - low < Math.max(4 * sources.length, READ_COST * Math.min(reads, 32))) {
      const [start, near] = this.held
        ? [0, this.held]
        : [low, await this.range(low, high - low + 1)];
      for (let at = 0; at < sources.length; at++) {
        const source = sources[at] - start;
        if (source >= 0 && source < near.length) target[at] = near[source];
      }
      return;
    }
    // An odd step meets every lane.
    const step = Math.ceil(sources.length / reads) | 1;
    for (let at = 0; at < sources.length; at += step) target[at] = await this.at(sources[at]);
  }
}
