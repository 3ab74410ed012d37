import type { ExpressionElem, Type } from 'wesl/core';
import { calleeOf, type Program } from '../parse';
import { componentIndex } from '../rewrite/place';

/** Some components of a vector, a bit for each. A scalar has the first alone. */
export type Mask = number;

/** Built-ins whose result depends, in each component, on that component of each vector alone. */
const COMPONENT_WISE = new Set(
  `abs bitcast ceil clamp cos exp exp2 extractBits floor fma fract inverseSqrt ldexp log log2 max min
  mix pow quantizeToF16 round saturate sign sin sqrt step tan tanh trunc`.split(/\s+/),
);

/** 0 for what is neither a scalar nor a vector. */
export const componentCount = (type: Type): number =>
  type.kind === 'vector' ? type.size : Number(type.kind === 'scalar');

export const eachComponent = (type: Type): Mask[] =>
  Array.from({ length: componentCount(type) }, (_, index) => 1 << index);

export const union = (masks: readonly Mask[]): Mask => masks.reduce((all, mask) => all | mask, 0);

export const swizzleOf = (mask: Mask): string =>
  ['x', 'y', 'z', 'w'].filter((_, index) => mask & (1 << index)).join('');

/** A vector's operand, whose components give those of the vector from `first` on, and no others. */
interface Operand {
  node: ExpressionElem;
  first: number;
  count: number;
}

/** None where the components mix. An operand that goes into all of them, as a scalar does, is left out. */
export function componentOperands(program: Program, node: ExpressionElem): Operand[] {
  const countOf = (part: ExpressionElem): number => componentCount(program.typeOf(part));
  const count = countOf(node);
  const inStep = (parts: ExpressionElem[]): Operand[] =>
    parts.every((part) => [1, count].includes(countOf(part)))
      ? parts.flatMap((part) => (countOf(part) === count ? { node: part, first: 0, count } : []))
      : [];
  if (count < 2) return [];
  if (node.kind === 'parenthesized-expression' || node.kind === 'unary-expression')
    return inStep([node.expression]);
  if (node.kind === 'binary-expression') return inStep([node.left, node.right]);
  if (node.kind !== 'call-expression') return [];
  const callee = calleeOf(node);
  const declared = program.declarationOf(callee);
  if (!declared && COMPONENT_WISE.has(callee.originalName)) return inStep(node.arguments);
  const constructs = declared ? declared.kind === 'alias' : /^vec[234]/.test(callee.originalName);
  if (!constructs || node.arguments.some((part) => countOf(part) === 0)) return [];
  let end = 0;
  const parts = node.arguments.map((part) => {
    const first = end;
    end += countOf(part);
    return { node: part, first, count: end - first };
  });
  // A lone scalar is repeated.
  return end === count ? parts : [];
}

/**
 * For a name, or a swizzle or an element of one: the name, and for each component of the expression
 * those of the name that it may be.
 */
export function componentsRead(
  program: Program,
  node: ExpressionElem,
): { name: ExpressionElem; masks: Mask[] } {
  if (!('base' in node)) return { name: node, masks: eachComponent(program.typeOf(node)) };
  let { base } = node;
  while (base.kind === 'parenthesized-expression') base = base.expression;
  const { name, masks } = componentsRead(program, base);
  if (node.kind === 'component-member-expression')
    return { name, masks: Array.from(node.access.name, (it) => masks[componentIndex(it)]) };
  const index = node.access.kind === 'literal' ? program.constant(node.access) : undefined;
  return { name, masks: [(index === undefined ? undefined : masks.at(index)) ?? union(masks)] };
}
