import { factorText, namingTolerance, recognisedFactor } from '../factor-names';
import { isGross, isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { namedSizes } from '../sizes';
import { correcting, STANDING } from '../subject';
import { backedBy, test, testBest } from '../trial';

/** Logarithms of values below this share of the largest show mostly their rounding. */
const FAINT = 1e-4;
/** An exponent nearer to 1 is a factor, and one nearer to 0 no relation at all. */
const MIN_BEND = 0.01;
const MIN_LINE = 4;
const MIN_POINTS = 8;

/** The values that are positive on both sides, and not faint on either. */
function clearValues(sample: Sample): Uint32Array {
  const { got, ref } = sample;
  const positive = sample.where((at) => got[at] > 0 && ref[at] > 0 && got[at] + ref[at] < Infinity);
  const floorOf = (side: Float64Array): number =>
    FAINT * positive.reduce((most, at) => Math.max(most, side[at]), 0);
  const [gotFloor, refFloor] = [floorOf(got), floorOf(ref)];
  return positive.filter((at) => got[at] >= gotFloor && ref[at] >= refFloor);
}

/** Least squares on the logarithms. Taken between neighbours in a row, a factor of that row drops out. */
function exponentOf(sample: Sample, byRow: boolean): number {
  const { got, ref, windows } = sample;
  const clear = clearValues(sample);
  const rowOf = (at: number): number => Math.floor(at / windows.lineLength);
  let [products, squares, points] = [0, 0, 0];
  for (const [turn, at] of clear.entries()) {
    const last = clear[turn - 1];
    if (byRow && rowOf(last) !== rowOf(at)) continue;
    const logRef = Math.log(byRow ? ref[at] / ref[last] : ref[at]);
    products += logRef * Math.log(byRow ? got[at] / got[last] : got[at]);
    squares += logRef * logRef;
    points++;
  }
  return points < MIN_POINTS ? NaN : products / squares;
}

/** The reference to a power. `byRow` then gives each row the sum that the output's has. */
function raised({ got, ref, windows }: Sample, exponent: number, byRow: boolean): Float64Array {
  const values = ref.map((value) => value ** exponent);
  for (let start = 0; byRow && start < values.length; start += windows.lineLength) {
    const row = values.subarray(start, start + windows.lineLength);
    let [wanted, sum] = [0, 0];
    for (const [column, value] of row.entries()) {
      if (!Number.isFinite(value + got[start + column])) continue;
      wanted += got[start + column];
      sum += value;
    }
    if (sum > 0) row.set(row.map((value) => (value * wanted) / sum));
  }
  return values;
}

function claimOf(exponent: string, byRow: boolean, { measurement }: Numbers): string {
  if (!byRow) return `The values are the reference's to the power ${exponent}.`;
  return measurement.isDistribution
    ? `The values are a softmax of scores that are the reference's times ${exponent}.`
    : `Each row is the reference's to the power ${exponent}, times a factor of its own.`;
}

/** A lost or stray root, square or reciprocal, or a softmax whose scores were scaled wrongly. */
export const power = correcting(async (numbers, evidence) => {
  const { glance, probes, measurement, lineLength } = numbers;
  const isPositive =
    measurement.totals.max.negativeRef === 0 && probes.every(({ got }) => got >= 0);
  if (!isPositive || !isVaried(numbers) || !isGross(numbers)) return undefined;
  const candidates = (lineLength >= MIN_LINE ? [false, true] : [false])
    .map((byRow) => ({ byRow, exponent: exponentOf(glance, byRow) }))
    .filter(({ exponent }) => Math.min(Math.abs(exponent), Math.abs(exponent - 1)) > MIN_BEND)
    .filter(({ exponent, byRow }) => {
      const values = raised(glance, exponent, byRow);
      return numbers.isPromising(({ at }) => values[at]);
    });
  const best = await testBest(numbers, candidates, async (sample, { exponent, byRow }) => {
    const ref = raised(sample, exponent, byRow);
    const support = await test(numbers, sample, { ref }, { everywhere: true });
    return support && { exponent, byRow, support };
  });
  if (best?.support.standing !== STANDING.proven) return undefined;
  const { exponent, byRow, support } = best;
  const name =
    exponent > 0 && recognisedFactor(exponent, namingTolerance(numbers), namedSizes(evidence));
  return {
    kind: 'scaled',
    message: `${claimOf(name || factorText(exponent), byRow, numbers)} ${support.sentence('Doing the same to the reference')}`,
    ...backedBy(support),
  };
});
