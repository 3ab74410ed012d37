import { elementCount } from '../../tensor/tensor';
import { factorText } from '../factor-names';
import { fitLine, isGross, isVaried } from '../groups';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { spreadsOf } from '../spread';
import { correcting, isExplained, STANDING, type Operand } from '../subject';
import { test, testBest } from '../trial';

const MIN_LINE = 8;
const MAX_OPERANDS = 3;
/** Behind a region. */
const BREADTH = 2;
/** Slopes and offsets that vary by less than this do not vary. */
const SAME = 1e-3;

/** A norm ends by applying these to each column. */
interface Affine {
  weight: Operand;
  bias?: Operand;
}

async function valuesOf(
  numbers: Numbers,
  sample: Sample,
  operand?: Operand,
): Promise<Float64Array> {
  return operand ? spreadsOf(numbers, operand)[0](sample) : new Float64Array(sample.length);
}

/** A line for each row, through the values as they were before the weight and the bias. */
function fitRows(sample: Sample, weights: Float64Array, biases: Float64Array) {
  const { length, windows } = sample;
  const [got, ref] = [sample.got, sample.ref].map((side) =>
    side.map((value, at) => (value - biases[at]) / weights[at]),
  );
  const typical = weights.reduce((sum, weight) => sum + (Math.abs(weight) || 0), 0) / length;
  // Dividing by a small weight magnifies rounding.
  const isLive = sample.isLive.map((live, at) =>
    Number(live > 0 && 4 * Math.abs(weights[at]) > typical),
  );
  const lines = Array.from({ length: length / windows.lineLength }, (_, row) =>
    fitLine({ got, ref, isLive }, row * windows.lineLength, (row + 1) * windows.lineLength),
  );
  const predicted = sample.ref.map((value, at) => {
    const { slope, offset } = lines[Math.floor(at / windows.lineLength)];
    return slope * (value - biases[at]) + offset * weights[at] + biases[at];
  });
  return { predicted, lines: lines.filter(({ slope }) => Number.isFinite(slope)) };
}

function faultText(lines: readonly { slope: number; offset: number }[]): string {
  const least = lines.reduce((low, { slope }) => Math.min(low, slope), Infinity);
  const greatest = lines.reduce((high, { slope }) => Math.max(high, slope), -Infinity);
  const factor = `times a factor of its own, from ${factorText(least)} to ${factorText(greatest)}`;
  if (lines.every(({ offset }) => Math.abs(offset) < SAME))
    return `${factor}, as from a wrong variance`;
  return Math.max(greatest - 1, 1 - least) < SAME
    ? 'plus a constant of its own, as from a wrong mean'
    : `${factor}, plus a constant, as from a wrong mean and variance`;
}

/** Wrong statistics in a norm, which its weight and bias hide from a fit of the rows as they are. */
export const normalised = correcting(async (numbers, evidence) => {
  const { stage } = evidence;
  const { lineLength } = numbers;
  if (
    !stage ||
    isExplained(evidence) ||
    lineLength < MIN_LINE ||
    !isVaried(numbers) ||
    !isGross(numbers)
  )
    return undefined;
  const byColumn = stage
    .operands()
    .filter(({ role, shape }) => role === 'read' && elementCount(shape) === lineLength)
    .slice(0, MAX_OPERANDS);
  const affines = byColumn.flatMap((weight) =>
    byColumn.map((bias): Affine => (bias === weight ? { weight } : { weight, bias })),
  );
  const best = await testBest(numbers, affines, async (sample, affine) => {
    const { predicted, lines } = fitRows(
      sample,
      await valuesOf(numbers, sample, affine.weight),
      await valuesOf(numbers, sample, affine.bias),
    );
    if (lines.length === 0 || lines.some(({ slope }) => Math.abs(slope) < SAME)) return undefined;
    const support = await test(numbers, sample, { ref: predicted }, { everywhere: true });
    return support && { ...affine, lines, support };
  });
  if (best?.support.standing !== STANDING.proven) return undefined;
  const { weight, bias, lines, support } = best;
  const before = bias ? `${weight.name} and ${bias.name} are` : `${weight.name} is`;
  const claim = `Before ${before} applied, each row is the reference's ${faultText(lines)}.`;
  const message = `${claim} ${support.sentence('Allowing for that')}`;
  return { kind: 'scaled', message, standing: STANDING.confined, breadth: BREADTH };
});
