import { readValues } from '../tensor/read';
import { elementCount } from '../tensor/tensor';
import type { Numbers } from './numbers';
import type { Sample } from './sample';
import type { Operand } from './subject';

/** An operand that is smaller than the row must be read whole. */
const MAX_BROADCAST = 1 << 20;

/** The operand's value for each element of a sample. */
export type Spread = (sample: Sample) => Promise<Float64Array>;

/** As it is, or repeated over the leading axes as a bias is, or over the last ones as a row's scale is. */
export function spreadsOf({ count, axes }: Numbers, operand: Operand): Spread[] {
  const size = elementCount(operand.shape);
  if (size === count) return [async (sample) => sample.valuesOf(await operand.tensor())];
  const by =
    (place: (flat: number) => number): Spread =>
    async ({ flat }) => {
      const values = await readValues(await operand.tensor(), 0, size);
      return flat.map((each) => values[place(each)]);
    };
  if (size === 1 || size > MAX_BROADCAST) return [];
  return axes
    .toReversed()
    .flatMap((axis) => [
      ...(size === axis.size * axis.stride ? [by((flat) => flat % size)] : []),
      ...(axis.stride > 1 && (size === count / axis.stride || size === axis.size)
        ? [by((flat) => Math.floor(flat / axis.stride) % size)]
        : []),
    ]);
}
