import { layoutOf, type TypeLayout } from '../layout';
import type { Program } from '../parse';
import { matrixFits, type MatrixAccess } from '../rewrite/matrix-access';
import { componentIndex, lengthOf, mapIndices, type Place } from '../rewrite/place';

/** Where most adapters put a store whose indices are out of range. */
export const clamped = (place: Place): Place =>
  mapIndices(place, (step) =>
    step.length === undefined ? step.text : `min(u32(${step.text}), ${lengthOf(step)} - 1u)`,
  );

/** A store to a swizzle such as `v.zx` as one for each component. Any other store is left whole. */
export function swizzled(place: Place, value: string): { place: Place; value: string }[] {
  const last = place.steps.at(-1);
  if (last?.kind !== 'member' || last.of.kind !== 'vector' || last.name.length === 1)
    return [{ place, value }];
  return Array.from(last.name, (name, index) => ({
    place: { ...place, steps: place.steps.with(-1, { ...last, name }) },
    value: `${value}[${index}]`,
  }));
}

/** The bytes of a place within its variable. `start` is WGSL. */
export function byteRange(program: Program, place: Place): { start: string; layout: TypeLayout } {
  let layout = layoutOf(program, place.baseType);
  const terms = ['0u'];
  for (const step of place.steps) {
    if (layout.kind === 'struct' && step.kind === 'member') {
      const [member] = layout.members.filter(({ name }) => name === step.name);
      terms.push(`${member.offset}u`);
      layout = member.type;
    } else if ('element' in layout) {
      const index =
        step.kind === 'index' ? `u32(${step.text})` : `${componentIndex(step.name[0])}u`;
      terms.push(`${index} * ${layout.stride}u`);
      layout = layout.element;
    }
  }
  return { start: `(${terms.join(' + ')})`, layout };
}

/**
 * WGSL for whether a store to the place writes any byte from `$from` up to `$to`. For a matrix it is
 * true in the subgroup's first invocation alone, since no element belongs to one invocation.
 */
export function touchesBytes(program: Program, place: Place, matrix?: MatrixAccess): string {
  const { start, layout } = byteRange(program, place);
  if (!matrix) return `(${start} < $to) & (${start} + ${layout.size}u > $from)`;
  const { lines, lineBytes, elementBytes } = matrix;
  const first = `(${start} + $offset * ${elementBytes}u)`;
  const pitch = `max($stride * ${elementBytes}u, 1u)`;
  const lastLine = `min(($to - 1u - ${first}) / ${pitch}, ${lines - 1}u)`;
  const reaches = `(${first} + ${lastLine} * ${pitch} + ${lineBytes}u > $from)`;
  return `($local == $leader) & ${matrixFits(matrix)} & (${first} < $to) & ${reaches}`;
}
