import { contiguousStrides } from '../tensor/tensor';
import type { AxisSlice } from '../tensor/views';
import type { Scope } from './expression';
import type { Place, Quantity } from './place';

export type Region = readonly AxisSlice[];

/** A colon inside parentheses belongs to a conditional. */
const RANGE_COLON = /:(?![^(]*\))/;

function resolveAxis(part: Quantity, size: number, place: Place, scope: Scope): AxisSlice {
  const bounds = typeof part === 'string' ? part.split(RANGE_COLON) : [part];
  const [first, second, third] = bounds.map((bound) =>
    String(bound).trim() === '' ? undefined : place.integer(bound, scope, -Infinity),
  );
  const fromEnd = (index: number): number => (index < 0 ? index + size : index);
  const start = fromEnd(first ?? 0);
  if (bounds.length === 1 && first !== undefined && start >= 0 && start < size) return start;
  const [stop, step] = [fromEnd(second ?? size), third ?? 1];
  const isRange = bounds.length === 2 || bounds.length === 3;
  if (isRange && start >= 0 && start <= stop && stop <= size && step > 0)
    return { start, stop, step };
  throw place.error({
    expected: `an index or a rising range within an axis of ${size}`,
    found: [first, second, third].slice(0, bounds.length).join(':'),
  });
}

/** Negative numbers count from the end. Unlike in NumPy, a range past the end is an error. */
export function resolveRegion(
  parts: readonly Quantity[],
  shape: readonly number[],
  place: Place,
  scope: Scope,
): Region {
  if (parts.length > shape.length) {
    throw place.error({
      expected: `at most ${shape.length} axes, as in [${shape.join(', ')}]`,
      found: `${parts.length}`,
    });
  }
  return shape.map((size, axis) => resolveAxis(parts[axis] ?? ':', size, place.at(axis), scope));
}

export const regionShape = (region: Region): number[] =>
  region.flatMap((part) =>
    typeof part === 'number' ? [] : [Math.ceil((part.stop - part.start) / part.step)],
  );

/** Visits the C-order index of each element in the region, in order. */
export function forEachInRegion(
  region: Region,
  shape: readonly number[],
  visit: (index: number) => void,
): void {
  const strides = contiguousStrides(shape);
  function walk(axis: number, base: number): void {
    if (axis === shape.length) return visit(base);
    const part = region[axis] ?? { start: 0, stop: shape[axis], step: 1 };
    if (typeof part === 'number') return walk(axis + 1, base + part * strides[axis]);
    for (let at = part.start; at < part.stop; at += part.step)
      walk(axis + 1, base + at * strides[axis]);
  }
  walk(0, 0);
}
