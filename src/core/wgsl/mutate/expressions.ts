import type { ExpressionElem } from 'wesl/core';
import type { NodeOf } from '../parse';
import { fixedLength } from '../rewrite/place';
import { canBeEqual, fixedTruth } from './bounds';
import { droppedConstants, isConstantLike, literalFaults } from './constants';
import { picksExtreme } from './equivalence';
import { code, type Code, type Proposal } from './proposal';
import { bare, type Node, type Tree } from './tree';

const both = (pairs: [string, string][]): [string, string][] =>
  pairs.flatMap(([a, b]): [string, string][] => [
    [a, b],
    [b, a],
  ]);

const BOUNDARIES = new Map(
  both([
    ['<', '<='],
    ['>', '>='],
  ]),
);

/** `*` becomes `+`, since a quotient would equal the product for a factor of ±1. */
export const SWAPS = new Map([
  ...both([
    ['+', '-'],
    ['==', '!='],
    ['<<', '>>'],
    ['&', '|'],
  ]),
  ['*', '+'],
  ['/', '*'],
  ['%', '/'],
  ['^', '|'],
]);

const SWAPPED_BUILTINS = new Map([
  ...both([
    ['min', 'max'],
    ['floor', 'ceil'],
    ['exp', 'exp2'],
    ['log', 'log2'],
    ['sin', 'cos'],
    ['any', 'all'],
    ['sqrt', 'inverseSqrt'],
    ['atomicAdd', 'atomicSub'],
    ['atomicMin', 'atomicMax'],
    ['subgroupMin', 'subgroupMax'],
    ['subgroupExclusiveAdd', 'subgroupInclusiveAdd'],
  ]),
  ['round', 'trunc'],
]);

/** Each is replaced by its first argument. */
const DROPPED_BUILTINS = new Set(
  'abs clamp saturate quantizeToF16 subgroupAdd subgroupShuffleXor'.split(' '),
);

/** The expression, safe beside any operator. */
export const operand = (tree: Tree, node: ExpressionElem): Code =>
  node.kind === 'binary-expression' || (tree.isFromMacro(node) && /\W/.test(textOf(tree, node)))
    ? code`(${node})`
    : code`${node}`;

/** The expression, safe before `+` and `-`. */
export const summand = (tree: Tree, node: ExpressionElem): Code =>
  node.kind === 'binary-expression' && /^[-+*/%]$/.test(node.operator.value)
    ? code`${node}`
    : operand(tree, node);

const textOf = ({ program }: Tree, node: Node): string => program.textOf(node);

/** Whether the other operator would give the same, as for `x + 0` and `x / 1`. */
export function isNeutral(tree: Tree, operator: string, right: ExpressionElem): boolean {
  const value = tree.fixed(right);
  return operator === '/' ? value === 1 : /^([-+^]|<<|>>)$/.test(operator) && value === 0;
}

function* swappedOperator(tree: Tree, node: NodeOf<'binary-expression'>): Generator<Proposal> {
  const { left, right } = node;
  const operator = node.operator.value;
  const swapped = SWAPS.get(operator);
  if (!swapped || isNeutral(tree, operator, right)) return;
  if (operator === '&' && [left, right].some((side) => isConstantLike(tree, side))) return;
  const isMatrix = [left, right].some((side) => tree.program.typeOf(side).kind === 'matrix');
  if (operator === '*' && isMatrix) return;
  // WGSL lets no two bitwise operators meet without parentheses.
  const isBitwise = /^[&|^]$/.test(operator);
  const inner = code`${isBitwise ? operand(tree, left) : left} ${swapped} ${right}`;
  const isChained = isBitwise && tree.ancestors(node).at(0)?.kind === 'binary-expression';
  yield {
    operator: operator === '<<' || operator === '>>' ? 'shift' : 'operator',
    at: node,
    code: isChained ? code`(${inner})` : inner,
  };
}

function* binaryFaults(tree: Tree, node: NodeOf<'binary-expression'>): Generator<Proposal> {
  const { left, right } = node;
  const operator = node.operator.value;
  const boundary = BOUNDARIES.get(operator);
  if (boundary) {
    if (canBeEqual(tree, node) && !picksExtreme(tree, node))
      yield { operator: 'boundary', at: node, code: code`${left} ${boundary} ${right}` };
  } else if (operator === '&&' || operator === '||') {
    for (const [kept, dropped] of [
      [left, right],
      [right, left],
    ]) {
      if (fixedTruth(tree, dropped) !== (operator === '&&'))
        yield { operator: 'guard', at: node, code: code`${kept}`, dropped: bare(dropped) };
    }
  } else {
    yield* swappedOperator(tree, node);
    yield* droppedConstants(tree, node);
  }
}

function* indexFaults(tree: Tree, node: NodeOf<'component-expression'>): Generator<Proposal> {
  const { access } = node;
  const type = tree.program.typeOf(node.base);
  const length = fixedLength(type.kind === 'ptr' ? type.elem : type) ?? Infinity;
  const value = tree.program.constant(access);
  if (value !== undefined && length === 1) return;
  const sign = value === length - 1 ? '-' : '+';
  yield {
    operator: 'index',
    at: access,
    code: code`${summand(tree, access)} ${sign} 1`,
    within: node,
  };
}

function* callFaults(tree: Tree, node: NodeOf<'call-expression'>): Generator<Proposal> {
  const name = tree.builtinName(node) ?? '';
  const swapped = SWAPPED_BUILTINS.get(name);
  if (swapped) yield { operator: 'operator', at: node.function, code: [swapped], within: node };
  const [first, second, condition] = node.arguments;
  if (name === 'abs' && tree.scalarOf(node) === 'u32') return;
  if (DROPPED_BUILTINS.has(name))
    yield { operator: 'operator', at: node, code: operand(tree, first) };
  if (name !== 'select' || node.arguments.length < 3 || tree.same(first, second)) return;
  if (tree.program.typeOf(condition).kind !== 'scalar') return;
  for (const forced of [true, false]) {
    if (fixedTruth(tree, condition) !== forced)
      yield { operator: 'guard', at: condition, code: [String(forced)], within: node };
  }
}

export function* expressionFaults(tree: Tree, node: Node): Generator<Proposal> {
  if (node.kind === 'binary-expression') yield* binaryFaults(tree, node);
  if (node.kind === 'component-expression') yield* indexFaults(tree, node);
  if (node.kind === 'call-expression') yield* callFaults(tree, node);
  if (node.kind === 'literal') yield* literalFaults(tree, node);
  if (node.kind === 'unary-expression' && /^[-!~]$/.test(node.operator.value)) {
    if (node.operator.value !== '-' || tree.fixed(bare(node.expression)) !== 0)
      yield { operator: 'operator', at: node, code: code`${node.expression}` };
  }
}
