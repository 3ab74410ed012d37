import { elementCount } from '../tensor/tensor';
import type { Numbers } from './numbers';
import type { Operand, StageFacts } from './subject';

/** Fewer values are likely to be sizes, and a loop over other ones might never end. */
const MIN_INPUT = 16;
const MAX_ELEMENTS = 1 << 20;
/** Outputs times the longest axis that they lack: a search runs the stage a dozen times. */
const MAX_WORK = 1 << 25;

/** The inputs to try other contents in, smallest first. None for a stage that is too large for that. */
export function editableInputs({ count, measurement }: Numbers, stage: StageFacts): Operand[] {
  const inputs = stage.operands().filter(({ role }) => role === 'read');
  const sizes = inputs.flatMap(({ shape }) => shape);
  const summed = sizes.filter((size) => !measurement.shape.includes(size));
  if (count > MAX_ELEMENTS || count * Math.max(...(summed.length > 0 ? summed : sizes)) > MAX_WORK)
    return [];
  return inputs
    .filter(({ shape }) => elementCount(shape) >= MIN_INPUT && elementCount(shape) <= MAX_ELEMENTS)
    .sort((a, b) => elementCount(a.shape) - elementCount(b.shape));
}
