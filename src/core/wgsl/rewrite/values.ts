import { concretize, type ScalarKind, type Type } from 'wesl/core';
import { valueText as numberText } from '../../protocol/number-text';
import { elementType, fixedLength } from './place';

/** One scalar of a value. `path` leads to it, as in `.pos[1]`. */
export interface Component {
  path: string;
  scalar: ScalarKind;
}

/** The scalars of a value in order, up to `limit`. A type that the parser does not know has none. */
export function componentsOf(type: Type, limit = 16, path = ''): Component[] {
  const concrete = concretize(type);
  if (concrete.kind === 'scalar') return [{ path, scalar: concrete.scalar }];
  const parts =
    concrete.kind === 'struct'
      ? concrete.members.map((member) => ({ type: member.type, step: `.${member.name}` }))
      : Array.from({ length: Math.min(fixedLength(concrete) ?? 0, limit) }, (_, index) => ({
          type: elementType(concrete),
          step: `[${index}]`,
        }));
  const found: Component[] = [];
  for (const part of parts) {
    if (found.length < limit)
      found.push(...componentsOf(part.type, limit - found.length, path + part.step));
  }
  return found;
}

/** WGSL that gives each component of `value` as a u32. An f16 travels as the f32 that equals it. */
export const toWords = (value: string, components: Component[]): string[] =>
  components.map(({ path, scalar }) => {
    if (scalar === 'bool') return `u32(${value}${path})`;
    return `bitcast<u32>(${scalar === 'f16' ? `f32(${value}${path})` : value + path})`;
  });

export function fromWord(bits: number, scalar: ScalarKind): number {
  if (scalar === 'i32') return bits | 0;
  return scalar === 'f32' || scalar === 'f16'
    ? new Float32Array(Uint32Array.of(bits).buffer)[0]
    : bits;
}

const scalarText = (bits: number, scalar: ScalarKind): string =>
  scalar === 'bool' ? String(bits !== 0) : numberText(fromWord(bits, scalar));

/** A value from its words, shaped as its type. `…` marks where the words ran out. */
export function valueText(type: Type, words: ArrayLike<number>): string {
  let next = 0;
  function print(part: Type): string {
    if (part.kind === 'scalar') return scalarText(words[next++], part.scalar);
    const count = part.kind === 'struct' ? part.members.length : (fixedLength(part) ?? 0);
    const items: string[] = [];
    while (items.length < count && next < words.length) {
      const member = part.kind === 'struct' ? part.members[items.length] : undefined;
      items.push(member ? `${member.name}: ${print(member.type)}` : print(elementType(part)));
    }
    const list = [...items, ...(items.length < count ? ['…'] : [])].join(', ');
    if (part.kind === 'struct') return `{${list}}`;
    return part.kind === 'vector' ? `(${list})` : `[${list}]`;
  }
  return print(concretize(type));
}
