import { f16round, setFloat16 } from '@petamoriken/float16';
import { suggestName } from '../nearest-name';
import type { Scalar, TypeLayout } from './layout';

export type ValuePath = (string | number)[];

/** A value that does not fit its type. `path` leads to the part at fault. */
export class ValueError extends Error {
  constructor(
    readonly path: ValuePath,
    message: string,
  ) {
    super(message);
  }
}

const INTEGER_RANGES = { u32: [0, 2 ** 32 - 1], i32: [-(2 ** 31), 2 ** 31 - 1], bool: [0, 1] };

interface Leaf {
  offset: number;
  scalar: Scalar;
  value: number;
}

function checkFit(scalar: Scalar, value: number, path: ValuePath): void {
  if (scalar === 'f32' || scalar === 'f16') {
    const rounded = scalar === 'f32' ? Math.fround(value) : f16round(value);
    if (Number.isFinite(value) && !Number.isFinite(rounded)) {
      throw new ValueError(path, `${value} is too large for ${scalar}.`);
    }
    return;
  }
  const [lowest, highest] = INTEGER_RANGES[scalar];
  if (Number.isInteger(value) && value >= lowest && value <= highest) return;
  throw new ValueError(
    path,
    `${scalar} holds whole numbers from ${lowest} to ${highest}, and not ${value}.`,
  );
}

const isMapping = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function checkFields(text: string, names: string[], given: string[], path: ValuePath): void {
  const missing = names.filter((name) => !given.includes(name));
  const unknown = given.find((name) => !names.includes(name));
  if (unknown !== undefined) {
    const remedy = suggestName(unknown, names);
    throw new ValueError([...path, unknown], `${text} has no field "${unknown}". ${remedy}`);
  }
  if (missing.length > 0) {
    const list = missing.map((name) => `"${name}"`).join(', ');
    throw new ValueError(path, `${text} also needs ${list}: no field may be left out.`);
  }
}

/**
 * Lays out a scalar, a list or a mapping by field as the shader reads it. A matrix is a list of
 * columns. `evaluate` turns each leaf, such as an expression, into a number.
 */
export function encodeValue(
  layout: TypeLayout,
  value: unknown,
  evaluate: (leaf: unknown, path: ValuePath) => number,
): Uint8Array {
  const leaves: Leaf[] = [];
  let size = layout.size;

  function place(type: TypeLayout, part: unknown, offset: number, path: ValuePath): void {
    if (type.kind === 'opaque') throw new ValueError(path, `A ${type.text} cannot take a value.`);
    if (type.kind === 'scalar') {
      if (typeof part === 'object') throw new ValueError(path, `${type.text} takes one number.`);
      const number = evaluate(part, path);
      checkFit(type.scalar, number, path);
      leaves.push({ offset, scalar: type.scalar, value: number });
    } else if (type.kind === 'struct') {
      const names = type.members.map(({ name }) => name);
      if (!isMapping(part)) {
        throw new ValueError(path, `${type.text} takes a mapping of ${names.join(', ')}.`);
      }
      checkFields(type.text, names, Object.keys(part), path);
      for (const member of type.members) {
        place(member.type, part[member.name], offset + member.offset, [...path, member.name]);
      }
    } else {
      if (!Array.isArray(part) || part.length !== (type.count ?? Math.max(part.length, 1))) {
        const wanted = `${type.count ?? 'one or more'} ${type.kind === 'matrix' ? 'columns' : 'values'}`;
        const found = Array.isArray(part) ? `, and not of ${part.length}` : '';
        throw new ValueError(path, `${type.text} takes a list of ${wanted}${found}.`);
      }
      if (type.count === null) size = offset + part.length * type.stride;
      for (const [index, item] of part.entries()) {
        place(type.element, item, offset + index * type.stride, [...path, index]);
      }
    }
  }

  place(layout, value, 0, []);
  const view = new DataView(new ArrayBuffer(size));
  for (const { offset, scalar, value: number } of leaves) {
    if (scalar === 'f16') setFloat16(view, offset, number, true);
    else if (scalar === 'f32') view.setFloat32(offset, number, true);
    else view.setUint32(offset, number >>> 0, true);
  }
  return new Uint8Array(view.buffer);
}
