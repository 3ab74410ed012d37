import { childElems, type AbstractElem } from 'wesl/core';
import { parse } from './parse';
import type { Edit, Shader } from './shader';

const LOOPS = ['for', 'while', 'loop'];

/**
 * Edits that spell out the zero of each `var` in a loop that has no initializer. WGSL zeroes it in
 * every round, but Dawn does so only once on Vulkan, which passes a sum declared inside its loop.
 */
export function loopLocalZeros(shader: Shader): Edit[] {
  const program = parse(shader);
  function visit(node: AbstractElem, inLoop: boolean): Edit[] {
    const type = node.kind === 'var' && inLoop && !node.init ? node.name.typeRef : undefined;
    if (type) return [{ start: type.end, end: type.end, text: ` = ${program.textOf(type)}()` }];
    return childElems(node).flatMap((child) => visit(child, inLoop || LOOPS.includes(node.kind)));
  }
  return program.all('fn').flatMap((node) => visit(node, false));
}
