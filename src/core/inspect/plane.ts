import { DTYPES } from '../dtypes';
import { InputError } from '../errors';
import type { Plane, PlaneArea } from '../protocol/capture';
import { readBigInts, readValues } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';
import { permute, slice, stridesOf, withStrides } from '../tensor/views';

const MAX_GRID_CELLS = 1 << 15;

export const isBelow = (value: number, end: number): boolean =>
  Number.isInteger(value) && value >= 0 && value < end;

/** The plane as a matrix. */
export function planeOf(tensor: Tensor, { rowAxis, columnAxis, index }: Plane): Tensor {
  const free = [rowAxis, columnAxis].filter((axis) => axis !== null);
  const fits = (size: number, axis: number): boolean =>
    free.includes(axis) || isBelow(index[axis], size);
  if (!tensor.shape.every(fits) || !free.every((axis) => isBelow(axis, tensor.shape.length))) {
    throw new InputError({
      place: `tensor "${tensor.name}"`,
      problem: 'the index is out of range',
    });
  }
  const parts = tensor.shape.map((stop, axis) =>
    free.includes(axis) ? { start: 0, stop, step: 1 } : index[axis],
  );
  const view = slice(tensor, parts);
  if (rowAxis !== null && columnAxis !== null)
    return rowAxis < columnAxis ? view : permute(view, [1, 0]);
  const [size = 1] = view.shape;
  const [stride = 1] = stridesOf(view);
  return rowAxis === null
    ? withStrides(view, [1, size], [size * stride, stride])
    : withStrides(view, [size, 1], [stride, 1]);
}

export function checkArea({ name, shape }: Tensor, { rows, columns }: PlaneArea): void {
  const fits = ([start, end]: number[], axis: number): boolean =>
    isBelow(start, end) && isBelow(end, shape[axis] + 1);
  if ([rows, columns].every(fits)) return;
  throw new InputError({ place: `tensor "${name}"`, problem: 'the area is out of range' });
}

export const areaOf = (matrix: Tensor, { rows, columns }: PlaneArea): Tensor =>
  slice(
    matrix,
    [rows, columns].map(([start, stop]) => ({ start, stop, step: 1 })),
  );

/** One precision for all, so that columns line up. Integers are exact. */
export async function valueTexts(tensor: Tensor): Promise<string[]> {
  if (elementCount(tensor.shape) > MAX_GRID_CELLS) {
    throw new InputError({ problem: `A grid holds ${MAX_GRID_CELLS} values at most` });
  }
  if (DTYPES[tensor.dtype].kind === 'int') return Array.from(await readBigInts(tensor), String);
  return Array.from(await readValues(tensor), (value) => {
    if (value === 0) return Object.is(value, -0) ? '-0' : '0';
    return value.toExponential(4).replace('Infinity', 'Inf');
  });
}
