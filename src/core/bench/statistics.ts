import type { Ratio, Times } from '../protocol/bench';

/** The fewest samples whose range holds their median with 95% confidence. */
export const MIN_SAMPLES = 6;

/** Where a buffer or a kernel happens to lie moves a time by about this, however often it is taken. */
const LEAST_DIFFERENCE = 1.01;

/** How many of `count` sorted samples lie below a 95% interval of the median, by the sign test. */
function samplesBelowInterval(count: number): number {
  let logChance = -count * Math.LN2;
  let tail = 0;
  for (let below = 0; ; below++) {
    tail += Math.exp(logChance);
    if (tail > 0.025) return Math.max(below - 1, 0);
    logChance += Math.log((count - below) / (below + 1));
  }
}

/** Assumes nothing of the distribution: timings have long tails. */
function medianOf(samples: readonly number[]): {
  sorted: number[];
  median: number;
  interval: [number, number];
} {
  const sorted = samples.toSorted((a, b) => a - b);
  const last = sorted.length - 1;
  const outside = samplesBelowInterval(sorted.length);
  return {
    sorted,
    median: (sorted[Math.floor(last / 2)] + sorted[Math.ceil(last / 2)]) / 2,
    interval: [sorted[outside], sorted[last - outside]],
  };
}

export function summarize(samplesUs: readonly number[]): Times {
  const { sorted, median, interval } = medianOf(samplesUs);
  return {
    medianUs: median,
    minUs: sorted[0],
    maxUs: sorted[sorted.length - 1],
    intervalUs: interval,
    spread: Math.max(median - interval[0], interval[1] - median) / median,
    samples: sorted.length,
  };
}

/** Samples of one round are paired, so that a drift of the clock or the load cancels. */
export function ratioOf(a: readonly number[], b: readonly number[]): Ratio {
  const { median, interval } = medianOf(a.map((time, round) => time / b[round]));
  const [isFaster, isSlower] = [interval[0] > LEAST_DIFFERENCE, interval[1] < 1 / LEAST_DIFFERENCE];
  return {
    speedup: median,
    interval,
    verdict: isFaster ? 'faster' : isSlower ? 'slower' : 'no difference',
  };
}
