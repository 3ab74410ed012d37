import type { ExpressionElem } from 'wesl/core';
import { attributeArguments, type NodeOf } from '../parse';
import { countedLoop } from './counted-loop';
import { bare, contains, type Tree } from './tree';

export type Bounds = [least: number, greatest: number];

const ANY: Bounds = [-Infinity, Infinity];
const U32: Bounds = [0, 2 ** 32 - 1];
const I32: Bounds = [-(2 ** 31), 2 ** 31 - 1];

/** For operands that are not negative. */
function combined(operator: string, [a, b]: Bounds, [c, d]: Bounds): Bounds {
  switch (operator) {
    case '+':
      return [a + c, b + d];
    case '-':
      return [a - d, b - c];
    case '*':
      return [a * c, b * d];
    case '/':
      return [0, Math.floor(b / Math.max(c, 1))];
    case '%':
      return [0, Math.min(b, Math.max(d - 1, 0))];
    case '&':
      return [0, Math.min(b, d)];
    case '>>':
      return [0, d < 32 ? Math.floor(b / 2 ** c) : b];
    case '<<':
      return [0, b * 2 ** d];
    default:
      return ANY;
  }
}

function invocationBounds(tree: Tree, parameter: NodeOf<'param'>, member?: string): Bounds {
  const [fn] = tree.ancestors(parameter);
  const written = fn.kind === 'fn' ? attributeArguments(fn, 'workgroup_size') : undefined;
  const [x = Infinity, y = 1, z = 1] = written?.map((size) => tree.fixed(size) ?? Infinity) ?? [];
  const sizes = new Map([
    ['local_invocation_index.', x * y * z],
    ['local_invocation_id.x', x],
    ['local_invocation_id.y', y],
    ['local_invocation_id.z', z],
  ]);
  const builtin = parameter.attributes?.at(0)?.attribute;
  const size = builtin?.kind === '@builtin' && sizes.get(`${builtin.param.name}.${member ?? ''}`);
  return size ? [0, size - 1] : ANY;
}

function nameBounds(tree: Tree, node: NodeOf<'ref'>): Bounds {
  const declaration = tree.declarationOf(node);
  if (declaration?.kind === 'param') return invocationBounds(tree, declaration);
  if (declaration?.kind === 'let' && declaration.init) return boundsOf(tree, declaration.init);
  const owner = declaration && tree.ancestors(declaration).at(0);
  const loop = owner?.kind === 'for' && contains(owner.body, node) && countedLoop(tree, owner);
  if (!loop || loop.step !== 1 || loop.isInclusive) return ANY;
  return [boundsOf(tree, loop.first)[0], boundsOf(tree, loop.limit)[1] - 1];
}

function derived(tree: Tree, node: ExpressionElem): Bounds {
  if (node.kind === 'ref') return nameBounds(tree, node);
  if (node.kind === 'component-member-expression') {
    const base = tree.declarationOf(node.base);
    return base?.kind === 'param' ? invocationBounds(tree, base, node.access.name) : ANY;
  }
  if (node.kind === 'binary-expression') {
    const [left, right] = [node.left, node.right].map((side) => boundsOf(tree, side));
    return left[0] >= 0 && right[0] >= 0 ? combined(node.operator.value, left, right) : ANY;
  }
  const isConversion = /^[ui]32$/.test(tree.builtinName(node) ?? '');
  return isConversion && node.kind === 'call-expression' && node.arguments.length === 1
    ? boundsOf(tree, node.arguments[0])
    : ANY;
}

const known = new WeakMap<ExpressionElem, Bounds>();

/** What an integer expression can be, for any inputs and any defines. */
export function boundsOf(tree: Tree, node: ExpressionElem): Bounds {
  const value = tree.fixed(node);
  if (value !== undefined) return [value, value];
  const scalar = tree.scalarOf(node);
  if (scalar !== 'u32' && scalar !== 'i32') return ANY;
  const whole = scalar === 'u32' ? U32 : I32;
  const bounds = known.get(node) ?? derived(tree, bare(node));
  known.set(node, bounds);
  // Past its type's range a value wraps, and may be anything.
  return bounds[0] >= whole[0] && bounds[1] <= whole[1] ? bounds : whole;
}

export function canBeEqual(tree: Tree, { left, right }: NodeOf<'binary-expression'>): boolean {
  const [[a, b], [c, d]] = [boundsOf(tree, left), boundsOf(tree, right)];
  return a <= d && c <= b;
}

/** What a condition always is, where that can be proved. */
export function fixedTruth(tree: Tree, condition: ExpressionElem): boolean | undefined {
  const value = tree.fixed(condition);
  if (value !== undefined) return Boolean(value);
  const node = bare(condition);
  if (node.kind !== 'binary-expression') return undefined;
  const sides = [boundsOf(tree, node.left), boundsOf(tree, node.right)];
  const operator = node.operator.value;
  if (operator === '==' || operator === '!=')
    return canBeEqual(tree, node) ? undefined : operator === '!=';
  if (!/^[<>]=?$/.test(operator)) return undefined;
  const [[a, b], [c, d]] = operator === '<' || operator === '>=' ? sides : sides.toReversed();
  const isLess = b < c ? true : a >= d ? false : undefined;
  return isLess === undefined ? undefined : isLess === (operator.length === 1);
}
