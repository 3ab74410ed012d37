import { InputError } from '../errors';
import { ELEMENT_STATE } from '../protocol/detail';
import { ulpMeter } from './float-grid';
import { MARK, type Pair } from './pair';
import { ELEMENT_FACTOR, MASK_VALUE, type Rules } from './rules';
import type { Readers } from './tile-reader';
import { runsOf, type Block } from './tiles';
import { flatIndexIn, type Verdicts } from './verdicts';

/** The weight of an element that enters no sum. */
export const INERT = -1;

/** The mean |ref| of each line and each column of a tile, which set its elements' allowance. */
export interface Scales {
  tile: Block;
  lines: Float64Array;
  /** Null where there is one line, so that each element is its own column. */
  columns: Float64Array | null;
  /** Probabilities are judged against themselves alone. */
  isRelative: boolean;
}

/** Reads a few lines of both sides, and applies the rules that concern one element. */
export class Chunk {
  block: Block = { line: 0, column: 0, lines: 0, columns: 0 };
  readonly got: Float64Array;
  readonly ref: Float64Array;
  /** got − ref. */
  readonly deltas: Float64Array;
  /** The part of |got − ref| that counts against the three relative rules. */
  readonly excesses: Float64Array;
  /** What an error is relative to, or `INERT`. */
  readonly weights: Float64Array;
  readonly ulps: Float64Array;
  readonly states: Uint8Array;
  readonly marks: Uint8Array;
  readonly #ulpDistance: ReturnType<typeof ulpMeter>;

  constructor(
    readonly pair: Pair,
    readonly rules: Rules,
    readonly whole: Block,
    readonly capacity: number,
  ) {
    const doubles = new Float64Array(6 * capacity);
    [this.got, this.ref, this.deltas, this.excesses, this.weights, this.ulps] = Array.from(
      { length: 6 },
      (_, part) => doubles.subarray(part * capacity, (part + 1) * capacity),
    );
    this.states = new Uint8Array(capacity);
    this.marks = new Uint8Array(capacity);
    this.#ulpDistance = ulpMeter(rules.grid);
  }

  get length(): number {
    return this.block.lines * this.block.columns;
  }

  /** The index in the tensor, in C order, of this chunk's element `at`. */
  flatIndex(at: number): number {
    return flatIndexIn(this.block, this.whole, at);
  }

  verdicts(): Verdicts {
    const { block, got, ref, length } = this;
    const [deltas, states] = [this.deltas.subarray(0, length), this.states.subarray(0, length)];
    let nonFinite = 0;
    for (let at = 0; at < length; at++) {
      if (deltas[at] !== 0 || states[at] === ELEMENT_STATE.ignored) continue;
      if (states[at] === ELEMENT_STATE.unwritten || got[at] - ref[at] !== 0) nonFinite++;
    }
    return { block, deltas, states, nonFinite };
  }

  async load(block: Block, [got, ref, magnitude]: Readers): Promise<void> {
    const { marks } = this.pair;
    this.block = block;
    this.deltas.fill(0, 0, this.length);
    await got.readValues(block, this.got);
    await got.addRoundedOff(block, this.got, 1, this.deltas);
    await ref.readValues(block, this.ref);
    await ref.addRoundedOff(block, this.ref, -1, this.deltas);
    await magnitude?.readValues(block, this.weights);
    if (marks) {
      for (const { start, count, at } of runsOf(block, this.whole)) {
        this.marks.set(marks.subarray(start, start + count), at);
      }
    }
    this.#judge();
  }

  /** Applies the element rule. Gives the largest r that one of these elements would need. */
  markOutliers({ tile, lines, columns, isRelative }: Scales): number {
    const { block, excesses, weights, states } = this;
    let needed = 0;
    for (let line = 0, at = 0; line < block.lines; line++) {
      const lineMean = lines[block.line - tile.line + line];
      for (let column = 0; column < block.columns; column++, at++) {
        const weight = weights[at];
        if (weight === INERT || excesses[at] === 0) continue;
        const columnMean = columns ? columns[block.column - tile.column + column] : weight;
        const scale = isRelative ? 0 : Math.max(lineMean, columnMean);
        // Halved first, since the sum of two large values would overflow and allow anything.
        const ratio = excesses[at] / (weight / 2 + scale / 2) / (2 * ELEMENT_FACTOR);
        if (ratio > needed) needed = ratio;
        if (this.rules.scoped && !(ratio <= this.rules.relative)) {
          states[at] = Math.max(states[at], ELEMENT_STATE.mismatch);
        }
      }
    }
    return needed;
  }

  #judge(): void {
    const { got, ref, deltas, excesses, weights, ulps, states, marks, length } = this;
    const { step, flushBelow, loudFrom, closeness, sameBits, ulp } = this.rules;
    const hasMagnitude = this.pair.magnitude !== undefined;
    const hasElementLimits = closeness.length > 0 || ulp !== null;
    for (let at = 0; at < length; at++) {
      const actual = got[at];
      const wanted = ref[at];
      const mark = marks[at];
      const isMeasured = mark === MARK.compared || mark === MARK.readsOutput;
      if (!(isMeasured && Number.isFinite(actual) && Number.isFinite(wanted))) {
        deltas[at] = ulps[at] = 0;
        weights[at] = INERT;
        states[at] = this.#stateWithoutError(actual, wanted, mark);
        continue;
      }
      const delta = actual - wanted + deltas[at];
      const error = Math.abs(delta);
      const weight = Math.abs(hasMagnitude ? weights[at] : wanted);
      if (!(weight < Infinity)) throw this.#magnitudeError(at);
      const isFlushed = error < flushBelow && error > 0 && (actual === 0 || wanted === 0);
      deltas[at] = delta;
      excesses[at] = isFlushed || error <= step ? 0 : error - step;
      const isIdle = error === 0 && (wanted === 0 || wanted <= MASK_VALUE);
      weights[at] = isIdle || weight >= loudFrom ? INERT : weight;
      ulps[at] = error === 0 || isFlushed ? 0 : this.#ulpDistance(actual, wanted, error);
      let isWithin = true;
      if (hasElementLimits && !isFlushed) {
        for (const { atol, rtol } of closeness) isWithin &&= error - rtol * weight <= atol;
        if (ulp !== null) isWithin &&= ulps[at] <= ulp;
        if (sameBits) isWithin &&= Object.is(actual, wanted);
      }
      if (mark === MARK.readsOutput) states[at] = ELEMENT_STATE.readsOutput;
      else states[at] = isWithin ? ELEMENT_STATE.pass : ELEMENT_STATE.mismatch;
    }
  }

  #stateWithoutError(actual: number, wanted: number, mark: number): number {
    if (mark === MARK.ignored) return ELEMENT_STATE.ignored;
    if (mark === MARK.unwritten) return ELEMENT_STATE.unwritten;
    if (mark === MARK.readsOutput) return ELEMENT_STATE.readsOutput;
    if (mark === MARK.expectNan) {
      return Number.isNaN(actual) ? ELEMENT_STATE.pass : ELEMENT_STATE.mismatch;
    }
    const isMatch = this.rules.matchNonFinite && Object.is(actual, wanted);
    return isMatch && mark === MARK.compared ? ELEMENT_STATE.pass : ELEMENT_STATE.nonFinite;
  }

  #magnitudeError(at: number): InputError {
    return new InputError({
      place: `the magnitude of "${this.pair.got.name}"`,
      expected: 'finite values',
      found: `${this.weights[at]} at element ${this.flatIndex(at)}`,
    });
  }
}
