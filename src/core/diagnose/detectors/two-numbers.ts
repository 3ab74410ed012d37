import { fitLine, isGross, isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { copyOf, scratch } from '../scratch';
import { correcting, isExplained, STANDING } from '../subject';
import { test, testBest } from '../trial';

/** With shorter rows or columns, two numbers for each would fit anything. */
const MIN_SIDE = 8;
const ROUNDS = 3;
/** Such fits say less than a region does. */
const BREADTH = 3;
/** A row of the output that has less of the reference's spread than this is merely constant. */
const MIN_SLOPE = 1e-3;

interface Fit {
  /** What the output would be, were that all its fault. */
  predict(sample: Sample): Float64Array;
  claim: string;
}

/** The least-squares factor of each row or column of the prediction, applied to it. */
function refit({ got, isLive, windows }: Sample, predicted: Float64Array, byRow: boolean): void {
  const line = windows.lineLength;
  const groups = byRow ? got.length / line : line;
  const [products, squares] = [scratch(Float64Array, groups), scratch(Float64Array, groups)];
  for (let row = 0, at = 0; at < got.length; row++) {
    for (let column = 0; column < line; column++, at++) {
      if (isLive[at] === 0) continue;
      products[byRow ? row : column] += got[at] * predicted[at];
      squares[byRow ? row : column] += predicted[at] * predicted[at];
    }
  }
  for (let row = 0, at = 0; at < got.length; row++) {
    for (let column = 0; column < line; column++, at++) {
      const group = byRow ? row : column;
      if (isLive[at] > 0) predicted[at] *= products[group] / squares[group] || 1;
    }
  }
}

/** Factors from the plain ratios, which least squares would take many rounds to reach. */
function byRatios({ got, ref, windows }: Sample): Float64Array {
  const line = windows.lineLength;
  const predicted = copyOf(ref);
  const ratioAt = (at: number): number => got[at] / ref[at];
  let pivot = 0;
  for (let at = 0; at < got.length; at++)
    if (Math.abs(got[at] * ref[at]) > (Math.abs(got[pivot] * ref[pivot]) || 0)) pivot = at;
  const start = pivot - (pivot % line);
  for (let at = 0; at < got.length; at++) {
    const factor = ratioAt(start + (at % line));
    if (Number.isFinite(factor) && factor !== 0) predicted[at] *= factor;
  }
  return predicted;
}

const ROW_TIMES_COLUMN: Fit = {
  claim: `The values are the reference's times one factor per row and another per column, as where two scales are lost or misplaced.`,
  predict(sample) {
    const predicted = byRatios(sample);
    for (let turn = 0; turn < 2 * ROUNDS; turn++) refit(sample, predicted, turn % 2 === 0);
    return predicted;
  },
};

const LINE_PER_ROW: Fit = {
  claim: `Each row is the reference's times a factor of its own, plus a constant of its own, as from a wrong mean and variance.`,
  predict(sample) {
    const { ref, isLive, windows } = sample;
    const predicted = copyOf(ref);
    for (let start = 0; start < ref.length; start += windows.lineLength) {
      const end = start + windows.lineLength;
      const { slope, offset } = fitLine(sample, start, end);
      if (!(Math.abs(slope) > MIN_SLOPE)) continue;
      for (let at = start; at < end; at++)
        if (isLive[at] > 0) predicted[at] = slope * ref[at] + offset;
    }
    return predicted;
  },
};

/** Each ratio of the output to the reference follows from three at the corners of a square. */
function ratiosCross(numbers: Numbers): boolean {
  const { got, ref, windows } = numbers.glance;
  const line = windows.lineLength;
  return numbers.isPromising(({ at, ref: wanted }) => {
    const [across, down] = [at % line > 0 ? -1 : 1, at >= line ? -line : line];
    const ratioAt = (step: number): number => got[at + step] / ref[at + step];
    return (wanted * ratioAt(across) * ratioAt(down)) / ratioAt(across + down);
  });
}

/** Each value lies on the line through some others of its row. */
function rowsAreStraight(numbers: Numbers): boolean {
  const { glance } = numbers;
  return numbers.isPromising(({ at, ref }) => {
    const column = at % glance.windows.lineLength;
    const start = column >= MIN_SIDE / 2 ? at - MIN_SIDE / 2 : at + 1;
    const { slope, offset } = fitLine(glance, start, start + MIN_SIDE / 2);
    return slope * ref + offset;
  });
}

/** Two faults of scale at once, which leave no row and no column with a factor of its own. */
export const twoNumbers = correcting(async (numbers, evidence) => {
  const { glance, lineLength, axes } = numbers;
  if (axes.length < 2 || lineLength < MIN_SIDE || isExplained(evidence)) return undefined;
  if (!isVaried(numbers) || !isGross(numbers) || numbers.probes.every(({ got }) => got === 0))
    return undefined;
  const holdsColumns =
    glance.windows.lineLength === lineLength && glance.length >= MIN_SIDE * lineLength;
  const fits = [
    ...(rowsAreStraight(numbers) ? [LINE_PER_ROW] : []),
    ...(holdsColumns && ratiosCross(numbers) ? [ROW_TIMES_COLUMN] : []),
  ];
  const best = await testBest(numbers, fits, async (sample, fit) => {
    const support = await test(numbers, sample, { ref: fit.predict(sample) }, { everywhere: true });
    return support && { fit, support };
  });
  if (best?.support.standing !== STANDING.proven) return undefined;
  const message = `${best.fit.claim} ${best.support.sentence('Allowing for them')}`;
  return { kind: 'scaled', message, standing: STANDING.confined, breadth: BREADTH };
});
