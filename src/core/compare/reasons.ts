import { countOf, countText, figureText, indexText } from '../protocol/number-text';
import { limitText, percentText } from '../protocol/number-text';
import { levelsOf, type Measurement } from './measure';
import { GROSS_RELATIVE, LINE_FACTOR } from './rules';
import { changedEncodings } from './same-bits';
import { unravel } from './shapes';
import { storedValues } from './stored-value';
import { ratio } from './totals';

export const nmseOf = ({ totals: { sum } }: Measurement): number =>
  ratio(sum.errorSquares, sum.weightSquares);

const sumsNeed = ({ totals, margins, gross }: Measurement): number =>
  Math.max(
    ratio(totals.sum.excess, totals.sum.weight),
    margins.worstLine.ratio / LINE_FACTOR,
    gross ? GROSS_RELATIVE : 0,
  );

/** The smallest r that passes the tensor and line rules. NaN where the sums overflowed. */
export const relativeForSums = (measurement: Measurement): number =>
  Math.max(...levelsOf(measurement).map(sumsNeed));

/** The r that the element rule needs, where that is more than the rules' own. */
export const relativeForElements = (measurement: Measurement): number =>
  Math.max(...levelsOf(measurement).map(({ neededRelative }) => neededRelative));

const placeOf = ({ shape }: Measurement, flat: number): string => indexText(unravel(flat, shape));

/** With more digits where three would not show that the error is the larger. */
function over(error: number, limit: number): string {
  const isHidden = error > limit && Number(figureText(error)) <= limit;
  const figure = isHidden ? error.toExponential(6) : figureText(error);
  return `${figure}, over the limit of ${limitText(limit)}`;
}

function lineText({ job, shape }: Measurement, line: number): string {
  const axis = shape.findLastIndex((size) => size !== 1);
  const index = unravel(line * job.whole.columns, shape).map((at, i) => (i === axis ? ':' : at));
  return `[${index.join(', ')}]`;
}

function sumsReason(measurement: Measurement): string | undefined {
  const { job, totals, margins } = measurement;
  const { relative } = job.rules;
  const overall = ratio(totals.sum.excess, totals.sum.weight);
  if (Number.isNaN(overall)) return 'The values differ, and are too large to be summed.';
  if (overall > relative) return `Relative L1 is ${over(overall, relative)}.`;
  const { line, ratio: error } = margins.worstLine;
  if (error <= LINE_FACTOR * relative) return undefined;
  return `Relative L1 of line ${lineText(measurement, line)} is ${over(error, LINE_FACTOR * relative)}.`;
}

function grossReason(measurement: Measurement): string | undefined {
  if (!measurement.gross) return undefined;
  const { kind, index, wrong, live } = measurement.gross;
  const place = kind === 'line' ? lineText(measurement, index) : countText(index);
  return `In ${kind} ${place}, ${percentText(wrong / live)} of the values are off by more than half, which louder ones hide from the sums.`;
}

async function mismatchReason(measurement: Measurement): Promise<string> {
  const { job, totals, mismatches } = measurement;
  const { rules, pair } = job;
  const [got, ref] = await Promise.all(
    [pair.got, pair.ref].map(async (side) => {
      const [{ text, bits }] = await storedValues(side, mismatches.first, 1);
      return rules.sameBits && bits ? `${bits} (${text})` : text;
    }),
  );
  const share = `${countText(mismatches.count)} of ${countOf(totals.sum.count, 'value')}`;
  const mustBeEqual = rules.text === 'exact' || rules.text === 'equal';
  const [one, many] = mustBeEqual
    ? ['differs', 'differ']
    : ['is over the limit', 'are over the limit'];
  const first = `first at ${placeOf(measurement, mismatches.first)}: got ${got}, expected ${ref}`;
  return `${share} ${mismatches.count === 1 ? one : many}, ${first}.`;
}

/** By the most basic rule that it breaks. */
async function ownReason(measurement: Measurement): Promise<string | undefined> {
  const { job, totals, mismatches } = measurement;
  const { rules } = job;
  const { sum } = totals;
  const of = (count: number): string => `${countText(count)} of ${countOf(sum.count, 'value')}`;
  if (sum.unwritten > 0) return `Nothing wrote ${of(sum.unwritten)}.`;
  if (sum.readsOutput > 0) return `What the buffer held before changes ${of(sum.readsOutput)}.`;
  if (sum.nonFinite > 0) {
    const counts = `${countText(sum.nonFiniteGot)} in the output and ${countText(sum.nonFiniteRef)} in the reference`;
    const lead = rules.matchNonFinite ? 'NaN or infinity does not match' : 'NaN or infinity';
    return `${lead}: ${counts}, first at ${placeOf(measurement, totals.firstNonFinite)}.`;
  }
  if (sum.missingNan > 0) return `NaN is required but missing in ${of(sum.missingNan)}.`;
  const reason = rules.scoped ? sumsReason(measurement) : undefined;
  if (reason) return reason;
  if (mismatches.count > 0) return mismatchReason(measurement);
  const gross = rules.scoped ? grossReason(measurement) : undefined;
  if (gross) return gross;
  const nmse = nmseOf(measurement);
  const differs = totals.largestError.error > 0;
  if (rules.nmse !== null && differs && !(nmse <= rules.nmse && rules.nmse > 0)) {
    return `NMSE is ${over(nmse, rules.nmse)}.`;
  }
  if (!rules.sameBits) return undefined;
  const changed = await changedEncodings(measurement);
  if (changed.count === 0) return undefined;
  measurement.mismatches = changed;
  const where = `${countOf(changed.count, 'place')}, first at ${placeOf(measurement, changed.first)}`;
  return `The values agree, but their bits differ in ${where}.`;
}

export const loudText = ({ job: { rules } }: Measurement): string =>
  `±${rules.loudFrom < 1e6 ? countText(rules.loudFrom) : rules.loudFrom.toExponential()}`;

export interface Failure {
  reason: string;
  /** The row's own, or that of its quiet values if only they fail. */
  measurement: Measurement;
}

export async function failureOf(all: Measurement): Promise<Failure | undefined> {
  for (const measurement of all.job.rules.scoped ? levelsOf(all) : [all]) {
    const reason = await ownReason(measurement);
    if (reason === undefined) continue;
    if (measurement === all) return { reason, measurement };
    const lead = `Leaving out the loud values, of ${loudText(measurement)} and beyond,`;
    return { reason: `${lead} ${reason[0].toLowerCase()}${reason.slice(1)}`, measurement };
  }
  return undefined;
}
