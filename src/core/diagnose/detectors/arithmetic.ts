import type { FloatGrid } from '../../compare/float-grid';
import { relativeForElements, relativeForSums } from '../../compare/reasons';
import { ratio } from '../../compare/totals';
import { bytesOf, typedView } from '../../dtypes/typed-view';
import { countOf, figureText } from '../../protocol/number-text';
import { readBytes } from '../../tensor/read';
import { elementCount, memoryTensor, type Tensor } from '../../tensor/tensor';
import type { Numbers } from '../numbers';
import { passingLimits, proposal } from '../proposal';
import type { Sample } from '../sample';
import { isExplained, STANDING, type Cause, type Evidence, type StageFacts } from '../subject';
import { test } from '../trial';

const F32_ROUNDING = 2 ** -24;
/** Rounding errors add up like a random walk, and stay within this many times its usual length. */
const MARGIN = 4;
/** The largest error may be this many times what its mean allows. */
const PEAK_MARGIN = 4;
/** Assumed where nothing tells the length of a sum. */
const USUAL_TERMS = 64;
/** No rounding is worth looking for behind a larger relative error. */
const MAX_ERROR = 0.1;
const SCATTER_VALUES = 2048;
const MIN_SCATTER = 0.7;

type Claim = Pick<Cause, 'message' | 'file' | 'line' | 'column'>;

const errorOf = ({ measurement: { totals } }: Numbers): number =>
  ratio(totals.sum.error, totals.sum.weight);

/** Rounding differs between like values. A wrong formula or constant moves them alike. */
function scatters({ glance }: Numbers): boolean {
  const { got, ref, isLive } = glance;
  const byValue = glance
    .where((at) => isLive[at] > 0)
    .subarray(0, SCATTER_VALUES)
    .sort((a, b) => ref[a] - ref[b]);
  const errors = Float64Array.from(byValue, (at) => got[at] - ref[at]);
  const size = errors.reduce((sum, error) => sum + Math.abs(error), 0);
  const change = errors.reduce(
    (sum, error, at) => sum + Math.abs(error - (errors[at - 1] || 0)),
    0,
  );
  return change >= MIN_SCATTER * size;
}

function termsOf({ count, measurement }: Numbers, stage?: StageFacts): number {
  const shapes = stage?.inputTypes.map(({ shape }) => shape) ?? [];
  const summed = shapes
    .flat()
    .filter((size) => !measurement.shape.includes(size) && size !== count);
  return Math.max(
    USUAL_TERMS,
    ...summed,
    ...shapes.map((shape) => Math.floor(elementCount(shape) / count)),
  );
}

async function summationOrder(numbers: Numbers, grid: FloatGrid, stage?: StageFacts) {
  const { measurement } = numbers;
  const { max, largestError } = measurement.totals;
  const terms = termsOf(numbers, stage);
  const stored = grid.mantissaBits < 23 ? 2 ** -grid.mantissaBits : 0;
  const bound = MARGIN * Math.sqrt(terms) * F32_ROUNDING + stored;
  // A loud line or a mask would hide a gross fault from the tensor's own figure.
  const worst = Math.max(relativeForSums(measurement), relativeForElements(measurement));
  const isWithin =
    Math.max(errorOf(numbers), worst) <= bound &&
    largestError.error <= PEAK_MARGIN * bound * max.weight;
  if (!isWithin || (stored === 0 && !scatters(numbers))) return undefined;
  const source =
    terms > USUAL_TERMS
      ? `summing ${countOf(terms, 'term')} in f32 in another order`
      : 'rounding and the order of summation';
  const claim = `Relative L1 is ${figureText(errorOf(numbers))}, within the ${figureText(bound)} that ${source} can explain.`;
  return { message: claim + (await proposal(numbers, [{}])) };
}

async function builtInTrigonometry(
  numbers: Numbers,
  stage: StageFacts,
): Promise<Claim | undefined> {
  const { firstTrigonometry, withExactTrigonometry } = await import('../source/trigonometry');
  const position = stage.launch.dispatches
    .flatMap(({ kernel }) => firstTrigonometry(kernel) ?? [])
    .at(0);
  const output = position && (await stage.rerun({ editKernel: withExactTrigonometry }));
  if (!output) return undefined;
  const sample = await numbers.wide();
  const support = await test(
    numbers,
    sample,
    { got: await sample.valuesOf(output) },
    { everywhere: true, minMended: 1, maxLeft: 1 },
  );
  if (support?.standing !== STANDING.proven) return undefined;
  const claim = `This adapter's sin and cos are too coarse for the limit. ${support.sentence('Running the kernel with exact ones')}`;
  return { message: claim + (await proposal(numbers, [])), ...position };
}

/** Moves f32 values one step up or down. Round ones stay, since they may be counts or indices. */
async function nudged(tensor: Tensor): Promise<Tensor> {
  if (tensor.dtype !== 'f32') return tensor;
  const words = typedView(Uint32Array, await readBytes(tensor), elementCount(tensor.shape));
  const moved = words.map((word, at) => {
    const isOrdinary = (word & 0x7f800000) !== 0x7f800000 && (word & 0x7f800000) !== 0;
    const isRound = (word & 0xff) === 0;
    return isOrdinary && !isRound ? word + (Math.imul(at ^ word, 0x9e3779b1) < 0 ? 1 : -1) : word;
  });
  return memoryTensor(tensor.name, 'f32', tensor.shape, bytesOf(moved));
}

function spreadOf({ got, isLive, length }: Sample, other: Float64Array) {
  let [sum, peak] = [0, 0];
  for (let at = 0; at < length; at++) {
    const distance = isLive[at] > 0 ? Math.abs(got[at] - other[at]) : 0;
    sum += distance;
    peak = Math.max(peak, distance);
  }
  return { sum, peak };
}

/** Where a sum cancels, its rounding errors are far above those of its result. */
async function cancellation(numbers: Numbers, stage: StageFacts): Promise<Claim | undefined> {
  const { withNudgedAngles } = await import('../source/trigonometry');
  const output = await stage.rerun({
    editInputs: { key: 'nudged', edit: nudged },
    editKernel: withNudgedAngles,
  });
  if (!output) return undefined;
  const sample = await numbers.wide();
  const error = spreadOf(sample, sample.ref);
  const movement = spreadOf(sample, await sample.valuesOf(output));
  const isAlike =
    error.sum <= MARGIN * movement.sum && movement.sum <= MARGIN * PEAK_MARGIN * error.sum;
  if (!isAlike || !(error.peak <= MARGIN * PEAK_MARGIN * movement.peak)) return undefined;
  const moved = figureText((errorOf(numbers) * movement.sum) / error.sum);
  const claim = `The kernel magnifies f32 rounding, as a sum that cancels or a large angle does: changing its inputs in their last bit moves the output by ${moved}, and its error is ${figureText(errorOf(numbers))}.`;
  return { message: claim + (await proposal(numbers, [])) };
}

async function halfArithmetic(numbers: Numbers, stage: StageFacts): Promise<Claim | undefined> {
  const { firstHalfRounding } = await import('../source/halves');
  const position = stage.launch.dispatches
    .flatMap(({ kernel }) => firstHalfRounding(kernel) ?? [])
    .at(0);
  const settings = [{ precision: 'f16' }, { precision: 'f16', subnormals: 'flush' }] as const;
  if (!position || !scatters(numbers) || !(await passingLimits(numbers, [...settings])))
    return undefined;
  const claim = `The kernel rounds to f16, and its error scatters within what that allows: relative L1 is ${figureText(errorOf(numbers))}.`;
  return { message: claim + (await proposal(numbers, [...settings])), ...position };
}

/** Errors that arise inside a computation. No correction undoes them, so each is bounded or rerun. */
export async function arithmetic(
  numbers: Numbers,
  grid: FloatGrid,
  evidence: Evidence,
): Promise<Cause | undefined> {
  const { stage } = evidence;
  const { sum } = numbers.measurement.totals;
  if (sum.nonFinite + sum.unwritten + sum.readsOutput > 0 || !(errorOf(numbers) < MAX_ERROR))
    return undefined;
  const proven = stage && (await builtInTrigonometry(numbers, stage));
  if (proven) return { kind: 'precision', standing: STANDING.proven, ...proven };
  // To call a fault rounding would invite a looser limit, so a mere bound yields to any other cause.
  const bounded = isExplained(evidence)
    ? undefined
    : ((await summationOrder(numbers, grid, stage)) ??
      (stage && (await halfArithmetic(numbers, stage))));
  const claim = bounded ?? (stage && (await cancellation(numbers, stage)));
  return claim && { kind: 'precision', standing: STANDING.confined, isLastResort: true, ...claim };
}
