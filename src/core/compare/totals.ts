/** The largest of some errors, and the first element that has it. */
export interface Peak {
  error: number;
  at: number;
}

export const NO_PEAK: Peak = { error: -1, at: Infinity };

export const higherPeak = (a: Peak, b: Peak): Peak =>
  b.error > a.error || (b.error === a.error && b.at < a.at) ? b : a;

/** Places are flat indices, and infinite where there is none. */
export interface Mismatches {
  count: number;
  first: number;
  last: number;
  worst: Peak;
}

export const noMismatches = (): Mismatches => ({
  count: 0,
  first: Infinity,
  last: -Infinity,
  worst: NO_PEAK,
});

export function addMismatches(into: Mismatches, part: Mismatches): void {
  into.count += part.count;
  into.first = Math.min(into.first, part.first);
  into.last = Math.max(into.last, part.last);
  into.worst = higherPeak(into.worst, part.worst);
}

/** Live elements are those that enter sums: finite, and not a zero or mask that both sides hold. */
const emptySums = () => ({
  count: 0,
  live: 0,
  /** Masks and required NaNs: not live, but an output of zeros would miss them. */
  demanded: 0,
  unwritten: 0,
  readsOutput: 0,
  missingNan: 0,
  nonFiniteGot: 0,
  nonFiniteRef: 0,
  /** Elements that fail for a NaN or an infinity. */
  nonFinite: 0,
  error: 0,
  excess: 0,
  absRef: 0,
  weight: 0,
  errorSquares: 0,
  refSquares: 0,
  weightSquares: 0,
  /** Σ(got − ref)·ref, which gives the cosine and the best common factor. */
  deltaByRef: 0,
});

const emptyMaxima = () => ({
  absRef: 0,
  weight: 0,
  ulp: 0,
  /** The largest −ref, which is 0 where no value is negative. */
  negativeRef: 0,
  /** The smallest atol that passes beside the last rtol of the rules. */
  neededAtol: 0,
  /** The largest share of gross errors among the clear ones in any stretch of a line. */
  grossShare: 0,
});

export interface Totals {
  sum: ReturnType<typeof emptySums>;
  max: ReturnType<typeof emptyMaxima>;
  largestError: Peak;
  firstNonFinite: number;
}

export const emptyTotals = (): Totals => ({
  sum: emptySums(),
  max: emptyMaxima(),
  largestError: NO_PEAK,
  firstNonFinite: Infinity,
});

export function addTotals(into: Totals, part: Totals): void {
  for (const key of Object.keys(into.sum) as (keyof Totals['sum'])[])
    into.sum[key] += part.sum[key];
  for (const key of Object.keys(into.max) as (keyof Totals['max'])[]) {
    into.max[key] = Math.max(into.max[key], part.max[key]);
  }
  into.largestError = higherPeak(into.largestError, part.largestError);
  into.firstNonFinite = Math.min(into.firstNonFinite, part.firstNonFinite);
}

/** No error is no error, even relative to nothing. An overflowed scale allows nothing. */
export function ratio(error: number, scale: number): number {
  if (error === 0) return 0;
  return scale === Infinity ? NaN : error / scale;
}
