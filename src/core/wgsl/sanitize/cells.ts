import type { Type } from 'wesl/core';
import { componentIndex, elementType, fixedLength, typeAfter, type Place } from '../rewrite/place';

/** The number of scalars in a type. Padding has none, so it is never taken for unwritten memory. */
export function scalarCount(type: Type, runtimeLength = 0): number {
  if (type.kind === 'scalar' || type.kind === 'atomic') return 1;
  if (type.kind === 'struct') {
    return type.members.reduce((sum, member) => sum + scalarCount(member.type, runtimeLength), 0);
  }
  const length = fixedLength(type) ?? (type.kind === 'array' ? runtimeLength : 0);
  return length && length * scalarCount(elementType(type));
}

/** The scalars that an access touches: each run, moved on by every index times its stride. */
export interface Footprint {
  runs: { start: number; count: number }[];
  terms: { index: string; stride: number }[];
}

export function footprintOf({ baseType, steps }: Place): Footprint {
  const terms: Footprint['terms'] = [];
  let start = 0;
  let type = baseType;
  for (const step of steps) {
    type = typeAfter(step);
    if (step.kind === 'index') {
      if (step.constant === undefined) terms.push({ index: step.text, stride: scalarCount(type) });
      else start += step.constant * scalarCount(type);
    } else if (step.of.kind === 'struct') {
      const { members } = step.of;
      const before = members.slice(
        0,
        members.findIndex(({ name }) => name === step.name),
      );
      start += before.reduce((sum, member) => sum + scalarCount(member.type), 0);
    } else {
      const components = new Set(step.name.split('').map(componentIndex));
      return { terms, runs: [...components].map((index) => ({ start: start + index, count: 1 })) };
    }
  }
  return { terms, runs: [{ start, count: scalarCount(type) }] };
}

const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));

/** The most scalars that one shadow cell can stand for, since no access splits them. */
export function cellSize(footprints: Footprint[]): number {
  return (
    footprints
      .flatMap(({ runs, terms }) => [
        ...runs.flatMap(({ start, count }) => [start, count]),
        ...terms.map(({ stride }) => stride),
      ])
      .reduce(divisor, 0) || 1
  );
}

/** The way to the part of a variable that holds `size` scalars from `start`, as in `[3].pos.x`. */
export function pathTo(type: Type, start: number, size: number): string {
  const isRuntimeSized = scalarCount(type, 1) > scalarCount(type);
  if (!isRuntimeSized && scalarCount(type) <= size) return '';
  if (type.kind === 'struct') {
    let skipped = 0;
    for (const [index, member] of type.members.entries()) {
      const count = index === type.members.length - 1 ? Infinity : scalarCount(member.type);
      if (start < skipped + count)
        return `.${member.name}${pathTo(member.type, start - skipped, size)}`;
      skipped += count;
    }
  }
  const element = elementType(type);
  const stride = scalarCount(element);
  const index = Math.floor(start / stride);
  return type.kind === 'vector'
    ? `.${'xyzw'[index]}`
    : `[${index}]${pathTo(element, start % stride, size)}`;
}
