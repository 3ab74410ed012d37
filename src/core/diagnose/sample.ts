import type { Measurement } from '../compare';
import { INERT, type Chunk } from '../compare/chunk';
import { judgedChunks } from '../compare/judged';
import { MARK } from '../compare/pair';
import { blocksOfRange } from '../compare/tiles';
import { ELEMENT_STATE } from '../protocol/detail';
import { readValues } from '../tensor/read';
import type { Tensor } from '../tensor/tensor';
import type { Windows } from './windows';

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
    this.flat = new Float64Array(length);
    this.got = new Float64Array(length).fill(NaN);
    this.ref = new Float64Array(length).fill(NaN);
    this.marks = new Uint8Array(length).fill(MARK.ignored);
    this.states = new Uint8Array(length);
    this.isLive = new Uint8Array(length);
  }

  static async of(
    measurement: Measurement,
    windows: Windows,
    signal?: AbortSignal,
  ): Promise<Sample> {
    const { job, mismatches, totals } = measurement;
    const sample = new Sample(windows);
    const { ranges, pitch } = windows;
    const blocks = ranges.flatMap(({ start, count }) =>
      blocksOfRange(job.whole, start, start + count),
    );
    for (const [index, { start }] of ranges.entries()) {
      for (let at = 0; at < pitch; at++) sample.flat[index * pitch + at] = start + at;
    }
    for await (const chunk of judgedChunks(measurement, blocks, signal)) sample.#add(chunk);
    if (job.pair.magnitude) sample.magnitude = await sample.valuesOf(job.pair.magnitude);
    const { nonFinite, unwritten, readsOutput, missingNan } = totals.sum;
    const hasOutliers = mismatches.count > nonFinite + unwritten + readsOutput + missingNan;
    sample.wrong = hasOutliers
      ? sample.where((at) => sample.isLive[at] > 0 && sample.states[at] === ELEMENT_STATE.mismatch)
      : sample.#aboveTheirShare(job.rules.relative, job.rules.step);
    return sample;
  }

  where(test: (at: number) => boolean): Uint32Array<ArrayBuffer> {
    const places = new Uint32Array(this.length);
    let count = 0;
    for (let at = 0; at < this.length; at++) if (test(at)) places[count++] = at;
    return places.slice(0, count);
  }

  /** The same stretches of another tensor of the row's size. */
  async valuesOf(tensor: Tensor): Promise<Float64Array> {
    const values = new Float64Array(this.length).fill(NaN);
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
      for (let column = 0; column < columns; column++) {
        const source = from + column;
        const at = to + column;
        const mark = (this.marks[at] = chunk.marks[source]);
        this.states[at] = chunk.states[source];
        if (mark !== MARK.ignored) this.ref[at] = chunk.ref[source];
        if (mark !== MARK.compared) continue;
        this.got[at] = chunk.got[source];
        this.isLive[at] = chunk.weights[source] === INERT ? 0 : 1;
      }
    }
  }

  /** Where only a sum fails, no element is over its limit, but some must be over their part of it. */
  #aboveTheirShare(relative: number, step: number): Uint32Array<ArrayBuffer> {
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
      return isLive[at] > 0 && Math.abs(got[at] - ref[at]) - step > relative * scale;
    });
  }
}
