import { coarserGrid, ulpMeter, type FloatGrid } from '../../compare/float-grid';
import type { Limits } from '../../protocol/limits';
import type { Numbers } from '../numbers';
import { proposal } from '../proposal';
import type { Sample } from '../sample';
import { correcting, isExplained, STANDING, type Cause } from '../subject';
import { backedBy, test } from '../trial';
import { arithmetic } from './arithmetic';
import { coarseGrid } from './coarse-grid';
import { wholeSteps } from './whole-steps';

const TYPES = ['f16', 'bf16'] as const;
const GRIDS = { f16: coarserGrid('f16') as FloatGrid, bf16: coarserGrid('bf16') as FloatGrid };
/** The exact side has rounding errors of its own, which can carry it just past a step. */
const MAX_STEPS = 1.02;

type Explains = (got: number, ref: number) => boolean;

const flushedBelow =
  ({ minExponent }: FloatGrid): Explains =>
  (got, ref) =>
    (got === 0 || ref === 0) && Math.abs(got + ref) < 2 ** minExponent;

/** Takes the errors that `explains` accepts as right, and judges the rest by the row's own limits. */
async function explained(
  numbers: Numbers,
  explains: Explains,
  claim: string,
  settings: Limits[],
  holds: (sample: Sample) => boolean = () => true,
): Promise<Cause | undefined> {
  if (!numbers.probes.every(({ got, ref }) => explains(got, ref))) return undefined;
  const sample = await numbers.wide();
  if (!holds(sample)) return undefined;
  const ref = sample.forgiving(explains);
  const support = await test(
    numbers,
    sample,
    { ref },
    { everywhere: true, minMended: 1, maxLeft: 1 },
  );
  if (support?.standing !== STANDING.proven) return undefined;
  const message = `${claim} ${support.sentence('Allowing for that')}${await proposal(numbers, settings)}`;
  return { kind: 'precision', message, ...backedBy(support) };
}

function rounded(numbers: Numbers, precision: (typeof TYPES)[number], side: 'got' | 'ref') {
  const grid = GRIDS[precision];
  const steps = ulpMeter(grid);
  const isOnGrid = (value: number): boolean => Number.isInteger(steps(0, value, Math.abs(value)));
  const isFlushed = flushedBelow(grid);
  const explains: Explains = (got, ref) =>
    isFlushed(got, ref) ||
    (!isOnGrid(side === 'got' ? ref : got) && steps(got, ref, Math.abs(got - ref)) <= MAX_STEPS);
  const claim =
    side === 'got'
      ? `The values are the reference's, rounded up or down to ${precision}.`
      : `The reference holds these values, rounded up or down to ${precision}.`;
  const isRounded = ({ [side]: values, isLive }: Sample): boolean => {
    for (let at = 0; at < values.length; at++)
      if (isLive[at] > 0 && !isOnGrid(values[at])) return false;
    return true;
  };
  const { probes } = numbers;
  if (!probes.every((probe) => isOnGrid(probe[side]))) return undefined;
  // Round numbers are on every grid. Rounded ones have their last bit set as often as not.
  const odd = probes.filter(({ ref }) => steps(0, ref, Math.abs(ref)) % 2 === 1).length;
  const isRound =
    odd <= Math.max(0, probes.length / 2 - Math.sqrt(probes.length)) ||
    probes.every(({ ref }) => Number.isInteger(ref));
  if (side === 'ref' && isRound) return undefined;
  return explained(
    numbers,
    explains,
    claim,
    [{ precision }, { precision, subnormals: 'flush' }],
    isRounded,
  );
}

/** A kernel that flushes keeps no subnormal. */
const keepsNoSubnormal =
  ({ minExponent }: FloatGrid) =>
  ({ got, ref }: Sample): boolean =>
    [got, ref].some(
      (side) => !side.some((value) => value !== 0 && Math.abs(value) < 2 ** minExponent),
    );

async function storage(
  numbers: Numbers,
  grid: FloatGrid,
  hasOtherCause: boolean,
): Promise<Cause | undefined> {
  const { limits } = numbers.measurement.job.pair;
  const flushes = (type: string): string =>
    `Values that are subnormal in ${type} are 0 on one side.`;
  let cause = await explained(
    numbers,
    flushedBelow(grid),
    flushes('this type'),
    [{ ...limits, subnormals: 'flush' }],
    keepsNoSubnormal(grid),
  );
  for (const precision of TYPES) {
    if (GRIDS[precision].mantissaBits >= grid.mantissaBits) continue;
    cause ??=
      (await rounded(numbers, precision, 'got')) ?? (await rounded(numbers, precision, 'ref'));
  }
  // With no other sign of f16, a quiet line of zeros is more likely a line that was skipped.
  if (cause || hasOtherCause) return cause;
  const settings: Limits[] = [{ precision: 'f16', subnormals: 'flush' }];
  cause = await explained(
    numbers,
    flushedBelow(GRIDS.f16),
    flushes('f16'),
    settings,
    keepsNoSubnormal(GRIDS.f16),
  );
  return cause && { ...cause, isLastResort: true };
}

export const precision = correcting(async (numbers, evidence) => {
  const { grid, defaultRelative } = numbers.measurement.job.rules;
  const stepped = await wholeSteps(numbers, evidence);
  if (stepped || !grid || defaultRelative === null || numbers.probes.length === 0) return stepped;
  return (
    (await storage(numbers, grid, isExplained(evidence))) ??
    (await coarseGrid(numbers, grid)) ??
    arithmetic(numbers, grid, evidence)
  );
});
