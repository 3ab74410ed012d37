import type { Measurement } from '../compare';
import { INERT, type Chunk } from '../compare/chunk';
import { judgedChunks } from '../compare/judged';
import { MARK } from '../compare/pair';
import { GROSS_ERROR } from '../compare/rules';
import { blocksOfRange } from '../compare/tiles';
import { ELEMENT_STATE } from '../protocol/detail';
import { readValues } from '../tensor/read';
import type { Tensor } from '../tensor/tensor';
import { copyOf, scratch } from './scratch';
import type { Windows } from './windows';

function placesIn({ ranges, pitch }: Windows): Float64Array {
  const flat = scratch(Float64Array, ranges.length * pitch);
  for (const [index, { start }] of ranges.entries()) {
    for (let at = 0; at < pitch; at++) flat[index * pitch + at] = start + at;
  }
  return flat;
}

/** Stretches of a row, held in memory side by side. The arrays share their indices. */
export class Sample {
  /** Each element's place in the tensor, in C order. */
  readonly flat: Float64Array;
  /** NaN where the element is unwritten, ignored or depends on the poison. */
  readonly got: Float64Array;
  readonly ref: Float64Array;
  readonly marks: Uint8Array;
  /** An `ELEMENT_STATE`. */
  readonly states: Uint8Array;
  /** 0 for an element that enters no sum, and so could not have been wrong by its value. */
  readonly isLive: Uint8Array;
  magnitude?: Float64Array;
  /** The elements that are finite and wrong, as indices into the arrays. */
  wrong = new Uint32Array();
  readonly length: number;

  private constructor(readonly windows: Windows) {
    const length = (this.length = windows.ranges.length * windows.pitch);
    this.flat = placesIn(windows);
    this.got = scratch(Float64Array, length).fill(NaN);
    this.ref = scratch(Float64Array, length).fill(NaN);
    this.marks = scratch(Uint8Array, length).fill(MARK.ignored);
    this.states = scratch(Uint8Array, length);
    this.isLive = scratch(Uint8Array, length);
  }

  static async of(
    measurement: Measurement,
    windows: Windows,
    signal?: AbortSignal,
  ): Promise<Sample> {
    const { job, mismatches, totals } = measurement;
    const sample = new Sample(windows);
    const blocks = windows.ranges.flatMap(({ start, count }) =>
      blocksOfRange(job.whole, start, start + count),
    );
    for await (const chunk of judgedChunks(measurement, blocks, signal)) sample.#add(chunk);
    if (job.pair.magnitude) sample.magnitude = await sample.valuesOf(job.pair.magnitude);
    const { nonFinite, unwritten, readsOutput, missingNan } = totals.sum;
    const hasOutliers = mismatches.count > nonFinite + unwritten + readsOutput + missingNan;
    sample.wrong = hasOutliers ? sample.#mismatches() : sample.#aboveTheirShare(measurement);
    return sample;
  }

  where(test: (at: number) => boolean): Uint32Array<ArrayBuffer> {
    const places = scratch(Uint32Array, this.length);
    let count = 0;
    for (let at = 0; at < this.length; at++) if (test(at)) places[count++] = at;
    return places.subarray(0, count);
  }

  /** The reference, with the output's value wherever the error is excused. */
  forgiving(isExcused: (got: number, ref: number) => boolean): Float64Array {
    const { got } = this;
    const ref = copyOf(this.ref);
    for (let at = 0; at < ref.length; at++) if (isExcused(got[at], ref[at])) ref[at] = got[at];
    return ref;
  }

  /** The same stretches of another tensor of the row's size. */
  async valuesOf(tensor: Tensor): Promise<Float64Array> {
    const values = scratch(Float64Array, this.length).fill(NaN);
    for (const [index, { start, count }] of this.windows.ranges.entries()) {
      await readValues(tensor, start, count, values.subarray(index * this.windows.pitch));
    }
    return values;
  }

  #add(chunk: Chunk): void {
    const { ranges, pitch } = this.windows;
    const { lines, columns } = chunk.block;
    const index = ranges.findLastIndex(({ start }) => start <= chunk.flatIndex(0));
    for (let from = 0; from < lines * columns; from += columns) {
      const to = index * pitch + chunk.flatIndex(from) - ranges[index].start;
      this.#addRun(chunk, from, to, columns);
    }
  }

  #addRun(chunk: Chunk, from: number, to: number, count: number): void {
    const { got, ref, isLive } = this;
    const { marks, weights } = chunk;
    for (const side of ['got', 'ref', 'marks', 'states'] as const)
      this[side].set(chunk[side].subarray(from, from + count), to);
    for (let at = 0; at < count; at++) {
      const mark = marks[from + at];
      if (mark === MARK.ignored) ref[to + at] = NaN;
      if (mark !== MARK.compared) got[to + at] = NaN;
      else if (weights[from + at] !== INERT) isLive[to + at] = 1;
    }
  }

  #mismatches(): Uint32Array<ArrayBuffer> {
    const { isLive, states } = this;
    return this.where((at) => isLive[at] > 0 && states[at] === ELEMENT_STATE.mismatch);
  }

  /** Where only a sum fails, no element is over its limit, but some must be over their part of it. */
  #aboveTheirShare({ job, gross }: Measurement): Uint32Array<ArrayBuffer> {
    const { relative, step } = job.rules;
    const { got, ref, isLive } = this;
    const weights = this.magnitude ?? ref;
    const { lineLength } = this.windows;
    const means = Float64Array.from({ length: this.length / lineLength }, (_, line) => {
      let [sum, live] = [0, 0];
      for (let at = line * lineLength; at < (line + 1) * lineLength; at++) {
        if (isLive[at] === 0) continue;
        sum += Math.abs(weights[at]);
        live++;
      }
      return sum / live;
    });
    return this.where((at) => {
      const scale = (Math.abs(weights[at]) + means[Math.floor(at / lineLength)]) / 2;
      const allowed = Math.min(
        relative * scale,
        gross ? GROSS_ERROR * Math.abs(weights[at]) : Infinity,
      );
      return isLive[at] > 0 && Math.abs(got[at] - ref[at]) - step > allowed;
    });
  }
}
