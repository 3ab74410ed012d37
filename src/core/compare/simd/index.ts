import { DTYPES, type Dtype } from '../../dtypes';
import type { Scales } from '../chunk';
import { ELEMENT_FACTOR } from '../rules';
import type { Job, Outliers } from '../scanner';
import { addInto, type Survey } from '../survey';
import type { TileReader } from '../tile-reader';
import { MAX_TILE_LINES, runsOf, TILE_ELEMENTS, type Block } from '../tiles';
import { addMismatches, addTotals, emptyTotals, type Mismatches } from '../totals';
import type { Verdicts, VerdictVisitor } from '../verdicts';
import { instantiate, SUMS, type Setting } from './instance';

/** Below this, starting WebAssembly costs more than it saves. */
const MIN_ELEMENTS = 1 << 9;
/** With fewer and longer reads, V8 spends no time on optimising the code around them. */
export const BATCH_ELEMENTS = 1 << 18;

/** The gap lets a vector overrun an area, and keeps areas out of each other's cache sets. */
const GAP_BYTES = 1088;
let memoryBytes = 0;
const area = (bytes: number): number => (memoryBytes += bytes + GAP_BYTES) - bytes;

const AREAS = {
  got: area(4 * BATCH_ELEMENTS),
  ref: area(4 * BATCH_ELEMENTS),
  halves: area(2 * BATCH_ELEMENTS),
  flags: area(4 * BATCH_ELEMENTS),
  lines: area(32 * MAX_TILE_LINES),
  columns: area(4 * TILE_ELEMENTS),
  columnZeros: area(4 * TILE_ELEMENTS),
  keptFlags: area(4 * BATCH_ELEMENTS),
  deltas: area(8 * BATCH_ELEMENTS),
  states: area(BATCH_ELEMENTS),
};

export function fitsF32(dtype: Dtype): boolean {
  const { kind, blockBytes } = DTYPES[dtype];
  return kind === 'block' || blockBytes <= (kind === 'int' ? 2 : 4);
}

/** Whether the SIMD loops know all of a job's rules. */
export function suitsSimd({ pair, rules, whole }: Job): boolean {
  return (
    whole.lines * whole.columns >= MIN_ELEMENTS &&
    fitsF32(pair.got.dtype) &&
    fitsF32(pair.ref.dtype) &&
    !pair.magnitude &&
    rules.grid !== null &&
    rules.flushBelow === 0 &&
    rules.closeness.length <= 1 &&
    rules.relative < 1
  );
}

const spares: SimdPass[] = [];

/** One pass over one tile, four values at a time. It hands back the lines that it cannot do. */
export class SimdPass {
  readonly #wasm = instantiate(memoryBytes + GAP_BYTES);
  readonly #memory = this.#wasm.memory.buffer;
  #job!: Job;
  #tile!: Block;
  #scales: Scales | undefined;
  #visit: VerdictVisitor | undefined;

  /**
   * With `scales` it is the second pass. `visit` is shown each element that the pass does. End it
   * with `finishSurvey`, `finishOutliers` or `release`.
   */
  static begin(job: Job, tile: Block, scales?: Scales, visit?: VerdictVisitor): SimdPass {
    const pass = spares.pop() ?? new SimdPass();
    pass.#job = job;
    pass.#tile = tile;
    pass.#scales = scales;
    pass.#visit = visit;
    pass.#applyRules();
    pass.#prepareMargins();
    return pass;
  }

  async scan(block: Block, got: TileReader, ref: TileReader): Promise<Block | undefined> {
    const { whole, pair } = this.#job;
    const isMarked = runsOf(block, whole).some(({ start, count }) =>
      hasMarks(pair.marks, start, count),
    );
    let done = 0;
    const line = block.line - this.#tile.line;
    const column = block.column - this.#tile.column;
    if (!isMarked) {
      await this.#load(got, block, AREAS.got);
      await this.#load(ref, block, AREAS.ref);
      if (this.#visit) this.#prepareVerdicts(block);
      const hasColumns = this.#scales
        ? this.#scales.isRelative || this.#scales.columns
        : whole.lines > 1;
      done = this.#wasm.scan(
        this.#scales ? 1 : 0,
        AREAS.got,
        AREAS.ref,
        block.lines,
        block.columns,
        block.line * whole.columns + block.column,
        AREAS.lines + 8 * line,
        hasColumns ? AREAS.columns + 4 * column : 0,
        hasColumns ? AREAS.columnZeros + 4 * column : 0,
      );
      if (this.#visit && done > 0) this.#visit(this.#verdicts({ ...block, lines: done }));
    }
    if (done === block.lines) return undefined;
    // Those lines are live in no column as far as this pass goes.
    const zeros = new Int32Array(this.#memory, AREAS.columnZeros + 4 * column, block.columns);
    for (let at = 0; at < zeros.length; at++) zeros[at] += block.lines - done;
    return { ...block, line: block.line + done, lines: block.lines - done };
  }

  finishSurvey({ totals, mismatches, lines, columns, tile }: Survey): void {
    const wasm = this.#wasm;
    const part = emptyTotals();
    for (const name of SUMS) part.sum[name] = wasm[name].value;
    part.sum.weight = part.sum.absRef;
    part.sum.weightSquares = part.sum.refSquares;
    part.max = {
      absRef: wasm.maxAbsRef.value,
      weight: wasm.maxAbsRef.value,
      negativeRef: wasm.maxNegativeRef.value,
      ulp: wasm.maxUlp.value,
      neededAtol: wasm.neededAtol.value,
      grossShare: wasm.grossShare.value,
    };
    part.largestError = { error: wasm.largestError.value, at: wasm.largestErrorAt.value };
    if (part.sum.nonFinite > 0) part.firstNonFinite = wasm.firstNonFinite.value;
    addTotals(totals, part);

    const perLine = (part: number): Float64Array =>
      new Float64Array(this.#memory, AREAS.lines + 8 * part * tile.lines, tile.lines);
    addInto(lines.live, perLine(0));
    addInto(lines.weights, perLine(1));
    addInto(lines.excesses, perLine(2));
    raiseTo(lines.neededScales, perLine(3));
    if (columns) {
      addInto(columns.weights, new Float32Array(this.#memory, AREAS.columns, tile.columns));
      addRest(columns.live, tile.lines, new Int32Array(this.#memory, AREAS.columnZeros));
    }
    this.#finish(mismatches);
  }

  finishOutliers(found: Outliers): void {
    const needed = this.#wasm.neededSlope.value / ELEMENT_FACTOR;
    found.neededRelative = Math.max(found.neededRelative, needed);
    this.#finish(found.mismatches);
  }

  release(): void {
    this.#visit = undefined;
    spares.push(this);
  }

  #finish(into: Mismatches): void {
    const { mismatches, firstMismatch, lastMismatch, worstMismatch, worstMismatchAt } = this.#wasm;
    if (mismatches.value > 0) {
      const worst = { error: worstMismatch.value, at: worstMismatchAt.value };
      const [first, last] = [firstMismatch.value, lastMismatch.value];
      addMismatches(into, { count: mismatches.value, first, last, worst });
    }
    this.release();
  }

  #prepareVerdicts({ lines, columns }: Block): void {
    new Uint32Array(this.#memory, AREAS.keptFlags, lines * columns).fill(0);
    this.#wasm.subtract(AREAS.got, AREAS.ref, lines * columns, AREAS.deltas);
  }

  #verdicts(block: Block): Verdicts {
    const length = block.lines * block.columns;
    return {
      block,
      deltas: new Float64Array(this.#memory, AREAS.deltas, length),
      states: new Uint8Array(this.#memory, AREAS.states, length),
      nonFinite: this.#wasm.writeStates(AREAS.deltas, AREAS.keptFlags, length, AREAS.states),
    };
  }

  #applyRules(): void {
    const { rules, whole } = this.#job;
    const { mantissaBits = 23, minExponent = -126 } = rules.grid ?? {};
    const settings: Record<Setting, number> = {
      step: rules.step,
      slope: ELEMENT_FACTOR * rules.relative,
      loudFrom: f32AtLeast(rules.loudFrom),
      atol: rules.closeness.at(0)?.atol ?? -1,
      rtol: rules.closeness.at(0)?.rtol ?? 0,
      ulpLimit: rules.ulp ?? Infinity,
      sameBits: Number(rules.sameBits),
      matchNonFinite: Number(rules.matchNonFinite),
      ulpShift: 2 ** (-126 - minExponent),
      ulpUnit: 2 ** (mantissaBits - 23),
      linePitch: whole.columns,
      flags: AREAS.flags,
      keptFlagsOffset: this.#visit ? AREAS.keptFlags - AREAS.got : 0,
      sumsPitch: 8 * this.#tile.lines,
    };
    for (const [name, value] of Object.entries(settings)) this.#wasm[name as Setting].value = value;
    this.#wasm.reset();
  }

  #prepareMargins(): void {
    const { lines, columns } = this.#tile;
    const scales = this.#scales;
    const lineData = new Float64Array(this.#memory, AREAS.lines, 4 * lines).fill(0);
    if (scales && !scales.isRelative) lineData.set(scales.lines);
    if (this.#job.whole.lines === 1 && !scales?.isRelative) return;
    const columnData = new Float32Array(this.#memory, AREAS.columns, columns).fill(0);
    if (scales?.columns && !scales.isRelative) columnData.set(scales.columns);
    new Int32Array(this.#memory, AREAS.columnZeros, columns).fill(0);
  }

  async #load(side: TileReader, block: Block, address: number): Promise<void> {
    const { dtype } = side.tensor;
    const length = block.lines * block.columns;
    if (dtype === 'f32') {
      await side.readBytes(block, new Uint8Array(this.#memory, address, 4 * length));
    } else if (dtype === 'f16' || dtype === 'bf16') {
      await side.readBytes(block, new Uint8Array(this.#memory, AREAS.halves, 2 * length));
      this.#wasm[dtype === 'f16' ? 'widenF16' : 'widenBf16'](AREAS.halves, address, length);
    } else {
      await side.readValues(block, new Float32Array(this.#memory, address, length));
    }
  }
}

/** An f32 reaches a bound just where it reaches this. */
function f32AtLeast(bound: number): number {
  const nearest = Math.fround(bound);
  return nearest < bound ? Math.fround(nearest * (1 + 0.75 * 2 ** -23)) : nearest;
}

// Loops stand alone, or V8 would compile all of their caller to speed them up.
function raiseTo(maxima: Float64Array, part: Float64Array): void {
  for (let at = 0; at < maxima.length; at++) maxima[at] = Math.max(maxima[at], part[at]);
}

function addRest(sums: Float64Array, whole: number, parts: Int32Array): void {
  for (let at = 0; at < sums.length; at++) sums[at] += whole - parts[at];
}

function hasMarks(marks: Uint8Array | undefined, start: number, count: number): boolean {
  if (!marks) return false;
  for (let at = start; at < start + count; at++) if (marks[at] !== 0) return true;
  return false;
}
