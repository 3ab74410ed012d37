import { layoutOf } from '../layout';
import type { Program } from '../parse';
import { matrixFits, type MatrixAccess } from '../rewrite/matrix-access';
import { componentIndex, type Place } from '../rewrite/place';

/** The bytes of a place within its variable. `start` is WGSL. */
function byteRange(program: Program, place: Place): { start: string; size: number } {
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
  return { start: `(${terms.join(' + ')})`, size: layout.size };
}

/**
 * WGSL for whether a store to the place writes any byte from `$from` up to `$to`. For a matrix it is
 * true in the subgroup's first invocation alone, since no element belongs to one invocation.
 */
export function touchesBytes(program: Program, place: Place, matrix?: MatrixAccess): string {
  const { start, size } = byteRange(program, place);
  if (!matrix) return `(${start} < $to) & (${start} + ${size}u > $from)`;
  const { lines, lineBytes, elementBytes } = matrix;
  const first = `(${start} + $offset * ${elementBytes}u)`;
  const pitch = `max($stride * ${elementBytes}u, 1u)`;
  const lastLine = `min(($to - 1u - ${first}) / ${pitch}, ${lines - 1}u)`;
  const reaches = `(${first} + ${lastLine} * ${pitch} + ${lineBytes}u > $from)`;
  return `($local == $leader) & ${matrixFits(matrix)} & (${first} < $to) & ${reaches}`;
}
