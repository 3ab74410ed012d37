import type { Measurement } from '../compare';
import { figureText, percentText } from '../protocol/number-text';

const MIN_SHARE = 0.8;
const MIN_VALUES = 16;
/** A few loud values would agree on a factor by chance. */
const MIN_LOUD_VALUES = 4;
/** What rounding a constant or a reciprocal does to all lines, and what one sum does to its line. */
const ROUNDING = { manyLines: 3.6e-7, fewLines: 2e-6 };
const MANY_LINES = 4;

/** A note on a passing row whose error is one factor. It uses only sums that the verdict needed. */
export function commonFactorNote({ job, totals: { sum, max } }: Measurement): string | undefined {
  const { grid } = job.rules;
  const loudValues = sum.refSquares / (max.absRef * job.unit) ** 2;
  if (!grid || sum.live < MIN_VALUES || !(loudValues >= MIN_LOUD_VALUES)) return undefined;
  const excess = sum.deltaByRef / sum.refSquares;
  const share = (excess * sum.deltaByRef) / sum.errorSquares;
  const rounding = Math.max(
    0.75 * 2 ** -grid.mantissaBits,
    job.whole.lines >= MANY_LINES ? ROUNDING.manyLines : ROUNDING.fewLines,
  );
  if (!(share >= MIN_SHARE && Math.abs(excess) > rounding)) return undefined;
  const factor = `1 ${excess > 0 ? '+' : '−'} ${figureText(Math.abs(excess))}`;
  return `It passes, but one factor of ${factor} makes up ${percentText(Math.min(share, 1))} of its squared error. Rounding scatters; a lost epsilon or a short constant does this.`;
}
