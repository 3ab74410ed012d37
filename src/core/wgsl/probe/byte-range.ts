import { layoutOf } from '../layout';
import type { Program } from '../parse';
import { componentIndex, type Place } from '../rewrite/place';

/** The bytes of a place within its variable. `start` is WGSL. */
export function byteRange(program: Program, place: Place): { start: string; size: number } {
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
