import {
  childElems,
  type AbstractElem,
  type ExpressionElem,
  type FnElem,
  type Type,
} from 'wesl/core';
import { calleeOf, type Program } from '../parse';
import { componentIndex } from '../rewrite/place';

/** Some components of a vector, a bit for each. A scalar has the first alone. */
export type Mask = number;

/** Built-ins whose result depends, in each component, on that component of each vector alone. */
const COMPONENT_WISE = new Set(
  `abs acos acosh asin asinh atan atan2 atanh bitcast ceil clamp cos cosh degrees exp exp2 extractBits
  floor fma fract inverseSqrt ldexp log log2 max min mix pow quantizeToF16 radians round saturate
  sign sin sinh smoothstep sqrt step tan tanh trunc`.split(/\s+/),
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
  const isInStep =
    declared?.kind === 'fn'
      ? isComponentWise(program, declared)
      : !declared && COMPONENT_WISE.has(callee.originalName);
  if (isInStep) return inStep(node.arguments);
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

const componentWise = new WeakMap<FnElem, boolean>();

/** Whether a function is one formula, without `select`, over vectors whose components never meet. */
export function isComponentWise(program: Program, fn: FnElem): boolean {
  if (componentWise.has(fn)) return componentWise.get(fn) === true;
  // Stored first, so that recursion, which the device will reject, ends here.
  componentWise.set(fn, false);
  const countOf = (node: ExpressionElem): number => componentCount(program.typeOf(node));
  const isScalar = (node: AbstractElem): boolean => {
    if (node.kind === 'call-expression')
      return (
        countOf(node) === 1 &&
        !program.declarationOf(calleeOf(node)) &&
        calleeOf(node).originalName !== 'select' &&
        node.arguments.every(isScalar)
      );
    if (node.kind === 'ref') return program.typeOf(node).kind !== 'vector';
    if (node.kind === 'binary-expression' && countOf(node) !== 1) return false;
    return childElems(node).every(isScalar);
  };
  const last = fn.body.body.at(-1);
  const size = last?.kind === 'return' && last.value ? countOf(last.value) : 0;
  const keepsApart = (node: ExpressionElem): boolean => {
    if (countOf(node) !== size) return countOf(node) === 1 && isScalar(node);
    if (node.kind === 'ref') return true;
    const operands = componentOperands(program, node).filter(({ count }) => count === size);
    if (operands.length === 0)
      return (
        node.kind === 'call-expression' &&
        /^vec[234]/.test(calleeOf(node).originalName) &&
        node.arguments.length < 2 &&
        node.arguments.every(isScalar)
      );
    const parts = node.kind === 'call-expression' ? node.arguments : childElems(node);
    return parts.every(
      (part) => !part.kind.endsWith('-expression') || keepsApart(part as ExpressionElem),
    );
  };
  const known =
    size > 1 &&
    fn.body.body.every((node) => {
      if (node.kind === 'let') return node.init !== undefined && keepsApart(node.init);
      return node.kind === 'return'
        ? node.value !== undefined && keepsApart(node.value)
        : node.kind === 'const';
    });
  componentWise.set(fn, known);
  return known;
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
