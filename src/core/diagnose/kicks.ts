import { bytesOf } from '../dtypes/typed-view';
import { cast } from '../tensor/cast';
import { readValues } from '../tensor/read';
import { elementCount, memoryTensor, type Tensor } from '../tensor/tensor';
import type { Axis } from './numbers';
import { bandHolds, type Band } from './regions/band';
import type { InputEdit } from './subject';

/** Of a value's own size and the mean, so that it shows through a maximum as well as a sum. */
const KICK = 16;
const MAX_PERIOD = 256;

/** Moves an input's values in a band far up or down, each by an amount of its own so that none cancel. */
export function kicked(input: string, band: Band, sign: number): InputEdit {
  async function edit(tensor: Tensor): Promise<Tensor> {
    const { name, dtype, shape } = tensor;
    const values = await readValues(tensor, 0, elementCount(shape));
    const finite = values.filter(Number.isFinite);
    const mean = finite.reduce((sum, value) => sum + Math.abs(value), 0) / finite.length || 1;
    const moved = values.map((value, flat) =>
      bandHolds(band, flat)
        ? value + sign * KICK * (Math.abs(value) + mean) * (2 + Math.sin(flat))
        : value,
    );
    return cast(memoryTensor(name, 'f64', shape, bytesOf(moved)), dtype);
  }
  return { key: ['kicked', band, sign], only: input, edit };
}

type BandTest = (band: Band) => Promise<boolean>;

/** Bisects over the lengths that whole tiles and powers of two leave, and then over all. */
async function longest(size: number, holds: (length: number) => Promise<boolean>): Promise<number> {
  const tiles = Array.from({ length: Math.floor(Math.log2(size)) + 1 }, (_, at) => 2 ** at);
  const usual = [...new Set(tiles.flatMap((tile) => [tile, size % tile, size - tile, size >> 1]))];
  usual.sort((a, b) => a - b);
  let [low, high] = [1, size];
  while (high - low > 1) {
    const between = usual.filter((length) => length > low && length < high);
    const guess =
      between.at(between.length >> 1) ?? (usual.includes(low) ? low + 1 : (low + high) >> 1);
    if (await holds(guess)) low = guess;
    else high = guess;
  }
  return low;
}

/**
 * The indices at one end of an axis for which a test holds, or the lanes that a tree of sums loses
 * with a level. Undefined where it holds for other indices too, so that the end would mislead.
 */
export async function bandAtEnd(
  axis: Axis,
  isTail: boolean,
  holds: BandTest,
): Promise<Band | undefined> {
  const { size } = axis;
  const run = (from: number, length: number): Band => ({
    coordinate: { kind: 'axis', ...axis },
    from,
    length,
  });
  const end = (length: number): Band => run(isTail ? size - length : 0, length);
  if (!(await holds(end(1)))) return undefined;
  const length = await longest(size, (each) => holds(end(each)));
  const kept = size - length;
  for (let period = 2; isTail && period <= Math.min(kept, MAX_PERIOD); period *= 2) {
    const lanes = { ...run(period / 2, period / 2), period };
    if (kept % period === period / 2 && length <= period / 2 && (await holds(lanes))) return lanes;
  }
  const inner = new Set([0, 1, kept >> 1, kept - 2, kept - 1].filter((at) => at >= 0 && at < kept));
  for (const at of inner) if (await holds(run(isTail ? at : length + at, 1))) return undefined;
  return end(length);
}
