import { elementCount } from '../tensor/tensor';

type Shape = readonly number[];

export const squeeze = (shape: Shape): number[] => shape.filter((size) => size !== 1);

/** The shape in which two tensors are compared, or undefined where they do not fit. */
export function commonShape(got: Shape, ref: Shape): Shape | undefined {
  if (elementCount(got) !== elementCount(ref)) return undefined;
  const [gotAxes, refAxes] = [squeeze(got), squeeze(ref)];
  if (gotAxes.length <= 1) return ref;
  if (refAxes.length <= 1) return got;
  return gotAxes.join() === refAxes.join() ? ref : undefined;
}

/** The length of the last axis that is longer than 1. */
export const lineLength = (shape: Shape): number => squeeze(shape).at(-1) ?? 1;

export function unravel(flat: number, shape: Shape): number[] {
  return shape.map((size, axis) => Math.floor(flat / elementCount(shape.slice(axis + 1))) % size);
}
