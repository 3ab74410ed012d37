import { ELEMENT_STATE } from '../protocol/detail';
import { INERT, type Chunk } from './chunk';
import { MARK } from './pair';
import { CLEAR_ERROR, ELEMENT_FACTOR, GROSS_ERROR, MIN_SUSPECTS } from './rules';
import type { Block } from './tiles';
import { emptyTotals, higherPeak, noMismatches, type Mismatches, type Totals } from './totals';

/** Sums along each line or each column. */
export interface Margin {
  weights: Float64Array;
  live: Float64Array;
}

export const emptyMargin = (length: number): Margin => ({
  weights: new Float64Array(length),
  live: new Float64Array(length),
});

export function addInto(sums: Float64Array, part: Float64Array | Float32Array, offset = 0): void {
  for (let at = 0; at < part.length; at++) sums[offset + at] += part[at];
}

/** Turns the weights into means in place, since fresh memory costs more than the division. */
export function intoMeans({ weights, live }: Margin): Float64Array {
  for (let at = 0; at < weights.length; at++)
    weights[at] = weights[at] !== Infinity && live[at] > 0 ? weights[at] / live[at] : 0;
  return weights;
}

/** What the first pass learns of one tile. */
export interface Survey {
  tile: Block;
  totals: Totals;
  /** Without the element rule, which needs the means that this pass is collecting. */
  mismatches: Mismatches;
  lines: Margin & {
    excesses: Float64Array;
    /** The smallest scale with which every element of the line passes the element rule. */
    neededScales: Float64Array;
  };
  /** Null where the tensor has one line. */
  columns: Margin | null;
}

export function emptySurvey(tile: Block, whole: Block): Survey {
  const perLine = (): Float64Array => new Float64Array(tile.lines);
  return {
    tile,
    totals: emptyTotals(),
    mismatches: noMismatches(),
    lines: { ...emptyMargin(tile.lines), excesses: perLine(), neededScales: perLine() },
    columns: whole.lines > 1 ? emptyMargin(tile.columns) : null,
  };
}

export function tallyMismatches(chunk: Chunk, into: Mismatches): void {
  const { states, deltas, length } = chunk;
  let count = 0;
  let first = -1;
  let last = -1;
  let worst = -1;
  for (let at = 0; at < length; at++) {
    if (states[at] < ELEMENT_STATE.mismatch) continue;
    last = at;
    if (count++ === 0) first = worst = at;
    else if (Math.abs(deltas[at]) > Math.abs(deltas[worst])) worst = at;
  }
  if (count === 0) return;
  into.count += count;
  into.first = Math.min(into.first, chunk.flatIndex(first));
  into.last = Math.max(into.last, chunk.flatIndex(last));
  const peak = { error: Math.abs(deltas[worst]), at: chunk.flatIndex(worst) };
  into.worst = higherPeak(into.worst, peak);
}

/** Counts an element that is marked, or that enters no sum. */
function countSpecial(chunk: Chunk, at: number, totals: Totals): void {
  const { sum } = totals;
  const mark = chunk.marks[at];
  const wanted = chunk.ref[at];
  if (mark === MARK.ignored) {
    sum.count--;
  } else if (mark === MARK.expectNan) {
    sum.demanded++;
    if (chunk.states[at] !== ELEMENT_STATE.pass) sum.missingNan++;
  } else {
    const gotIsFinite = mark === MARK.unwritten || Number.isFinite(chunk.got[at]);
    if (mark === MARK.unwritten) sum.unwritten++;
    if (mark === MARK.readsOutput) sum.readsOutput++;
    if (!gotIsFinite) sum.nonFiniteGot++;
    if (!Number.isFinite(wanted)) sum.nonFiniteRef++;
    else if (wanted !== 0 && chunk.weights[at] === INERT) sum.demanded++;
    if (!(gotIsFinite && Number.isFinite(wanted)) && chunk.states[at] !== ELEMENT_STATE.pass) {
      sum.nonFinite++;
      totals.firstNonFinite = Math.min(totals.firstNonFinite, chunk.flatIndex(at));
    }
  }
}

function surveyLine(chunk: Chunk, line: number, unit: number, survey: Survey): void {
  const { block, ref, deltas, excesses, weights, ulps, marks } = chunk;
  const { totals, lines, columns, tile } = survey;
  const { sum, max } = totals;
  const slope = ELEMENT_FACTOR * chunk.rules.relative;
  const rtol = chunk.rules.closeness.at(-1)?.rtol ?? 0;
  const start = line * block.columns;
  const firstColumn = block.column - tile.column - start;
  let live = 0;
  let gross = 0;
  let clear = 0;
  let excessSum = 0;
  let weightSum = 0;
  let shortfall = 0;
  let largestError = -1;
  let largestAt = 0;
  for (let at = start; at < start + block.columns; at++) {
    const weight = weights[at];
    if (weight === INERT || marks[at] !== MARK.compared) countSpecial(chunk, at, totals);
    if (weight === INERT) continue;
    const wanted = ref[at];
    const excess = excesses[at];
    const error = Math.abs(deltas[at]);
    live++;
    if (error > GROSS_ERROR * weight) gross++;
    if (error > CLEAR_ERROR * weight) clear++;
    excessSum += excess;
    weightSum += weight;
    sum.error += error;
    sum.absRef += Math.abs(wanted);
    sum.errorSquares += error * unit * (error * unit);
    sum.refSquares += wanted * unit * (wanted * unit);
    sum.weightSquares += weight * unit * (weight * unit);
    sum.deltaByRef += deltas[at] * unit * (wanted * unit);
    if (Math.abs(wanted) > max.absRef) max.absRef = Math.abs(wanted);
    if (-wanted > max.negativeRef) max.negativeRef = -wanted;
    if (weight > max.weight) max.weight = weight;
    if (ulps[at] > max.ulp) max.ulp = ulps[at];
    if (error - rtol * weight > max.neededAtol) max.neededAtol = error - rtol * weight;
    if (excess - slope * weight > shortfall) shortfall = excess - slope * weight;
    if (error > largestError) {
      largestError = error;
      largestAt = at;
    }
    if (columns) {
      columns.weights[firstColumn + at] += weight;
      columns.live[firstColumn + at]++;
    }
  }
  sum.live += live;
  const suspects = Math.max(clear, Math.min(live, MIN_SUSPECTS));
  if (gross > max.grossShare * suspects) max.grossShare = gross / suspects;
  sum.excess += excessSum;
  sum.weight += weightSum;
  const row = block.line - tile.line + line;
  lines.live[row] += live;
  lines.weights[row] += weightSum;
  lines.excesses[row] += excessSum;
  if (shortfall > 0) lines.neededScales[row] = Math.max(lines.neededScales[row], shortfall / slope);
  if (largestError >= Math.max(totals.largestError.error, 0)) {
    const peak = { error: largestError, at: chunk.flatIndex(largestAt) };
    totals.largestError = higherPeak(totals.largestError, peak);
  }
}

/** Adds a loaded chunk. Values are multiplied by `unit` before they are squared. */
export function surveyChunk(chunk: Chunk, unit: number, survey: Survey): void {
  survey.totals.sum.count += chunk.length;
  for (let line = 0; line < chunk.block.lines; line++) surveyLine(chunk, line, unit, survey);
  tallyMismatches(chunk, survey.mismatches);
}
