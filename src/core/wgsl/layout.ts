import { typeToString, type StructType, type Type } from 'wesl/core';
import type { Program } from './parse';

export { encodeValue, ValueError } from './encode';

export type Scalar = 'f32' | 'f16' | 'i32' | 'u32' | 'bool';

export interface MemberLayout {
  name: string;
  offset: number;
  type: TypeLayout;
}

/** How a WGSL type lies in memory, in bytes. A runtime-sized array counts with no elements. */
export type TypeLayout = { text: string; size: number; align: number } & (
  | { kind: 'scalar'; scalar: Scalar; atomic: boolean }
  | Sequence
  | { kind: 'struct'; members: MemberLayout[] }
  | { kind: 'opaque' }
);

/** A matrix is a sequence of columns. `count` is null where the binding's size decides. */
interface Sequence {
  kind: 'vector' | 'matrix' | 'array';
  element: TypeLayout;
  count: number | null;
  stride: number;
}

export const roundUp = (value: number, multiple: number): number =>
  Math.ceil(value / multiple) * multiple;

function structLayout(program: Program, type: StructType): TypeLayout {
  let end = 0;
  let align = 1;
  const members = type.members.map(({ name, type: memberType }, index): MemberLayout => {
    const layout = layoutOf(program, memberType);
    const written = type.structElem?.members[index] ?? {};
    const memberAlign = program.attributeValues(written, 'align')?.[0] ?? layout.align;
    const offset = roundUp(end, memberAlign);
    end = offset + (program.attributeValues(written, 'size')?.[0] ?? layout.size);
    align = Math.max(align, memberAlign);
    return { name, offset, type: layout };
  });
  const layout = { kind: 'struct', text: type.name, size: end, align, members } as const;
  return runtimeArray(layout) ? layout : { ...layout, size: roundUp(end, align) };
}

/** Textures, samplers and what the parser cannot type are `opaque`. */
export function layoutOf(program: Program, type: Type): TypeLayout {
  const text = typeToString(type);
  switch (type.kind) {
    case 'scalar':
    case 'atomic': {
      const scalar = (type.kind === 'atomic' ? type.elem : type).scalar as Scalar;
      const size = scalar === 'f16' ? 2 : 4;
      return { kind: 'scalar', text, size, align: size, scalar, atomic: type.kind === 'atomic' };
    }
    case 'vector': {
      const element = layoutOf(program, type.elem);
      const { size: stride } = element;
      const align = stride * (type.size === 2 ? 2 : 4);
      const size = stride * type.size;
      return { kind: 'vector', text, size, align, element, count: type.size, stride };
    }
    case 'matrix':
    case 'array': {
      const isMatrix = type.kind === 'matrix';
      const item: Type = isMatrix
        ? { kind: 'vector', size: type.rows, elem: type.elem }
        : type.elem;
      const element = layoutOf(program, item);
      const count = isMatrix ? type.cols : (type.count ?? null);
      const stride = roundUp(element.size, element.align);
      const size = stride * (count ?? 0);
      return { kind: type.kind, text, size, align: element.align, element, count, stride };
    }
    case 'struct':
      return structLayout(program, type);
    default:
      return { kind: 'opaque', text, size: 0, align: 1 };
  }
}

/** The runtime-sized array that the type is or ends with, and its offset. */
export function runtimeArray(layout: TypeLayout): { offset: number; stride: number } | undefined {
  const last = layout.kind === 'struct' ? layout.members.at(-1) : { offset: 0, type: layout };
  if (last?.type.kind !== 'array' || last.type.count !== null) return undefined;
  return { offset: last.offset, stride: last.type.stride };
}

/** The smallest binding that WebGPU accepts: a runtime-sized array needs one element. */
export const minimumSize = (layout: TypeLayout): number =>
  roundUp(
    layout.size + (runtimeArray(layout)?.stride ?? 0),
    layout.kind === 'struct' ? layout.align : 1,
  );

export function leavesOf(layout: TypeLayout): TypeLayout[] {
  if (layout.kind === 'struct') return layout.members.flatMap(({ type }) => leavesOf(type));
  return 'element' in layout ? leavesOf(layout.element) : [layout];
}

/** The distinct scalars that the type is made of. An atomic counts as its scalar. */
export const scalarTypes = (layout: TypeLayout): Scalar[] => [
  ...new Set(leavesOf(layout).flatMap((leaf) => (leaf.kind === 'scalar' ? [leaf.scalar] : []))),
];

/** Whether some bytes belong to no scalar, so that a dense tensor would be misread. */
export function hasPadding(layout: TypeLayout): boolean {
  if ('element' in layout) return layout.stride > layout.element.size || hasPadding(layout.element);
  if (layout.kind !== 'struct') return false;
  const filled = layout.members.reduce((sum, { type }) => sum + type.size, 0);
  return filled < layout.size || layout.members.some(({ type }) => hasPadding(type));
}
