import type { ExpressionElem } from 'wesl/core';
import type { NodeOf } from '../parse';
import { boundsOf } from './bounds';
import { code, type Proposal } from './proposal';
import { bare, type Node, type Tree } from './tree';

/** Below the first, a float is an epsilon. Above the second it stands for infinity. */
const [TINY, HUGE] = [1e-3, 1e4];
/** A constructor with more values is a table, of which the two ends are changed. */
const LONGEST_LIST = 8;

const topBit = (value: number): number => 2 ** Math.floor(Math.log2(value));

/** A literal, a constant or a uniform: the same in every invocation. */
export function isConstantLike(tree: Tree, expression: ExpressionElem): boolean {
  const node = bare(expression);
  if (node.kind === 'component-member-expression') return isConstantLike(tree, node.base);
  const declaration = tree.declarationOf(node);
  if (declaration?.kind === 'gvar') return declaration.template?.[0].name === 'uniform';
  return declaration?.kind === 'override' || tree.program.constant(node) !== undefined;
}

/** Undefined where every change is made by another operator, or proves nothing. */
function changedInteger(tree: Tree, node: Node, value: number): number | undefined {
  const user = tree.user(node);
  if (user?.kind === 'component-expression') return undefined;
  if (user?.kind !== 'binary-expression') return value === 2 ** 32 - 1 ? 0 : value + 1;
  const isRight = bare(user.right) === node;
  const other = isRight ? user.left : user.right;
  const [least, greatest] = boundsOf(tree, other);
  const operator = user.operator.value;
  if (operator === '&')
    return value > 0 && greatest >= topBit(value) ? value - topBit(value) : undefined;
  // Any one invocation can do what `if (lane == 0)` guards.
  if (operator === '==' || operator === '!=') return value === 0 ? undefined : value + 1;
  if (operator === '%' && isRight && greatest < value) return undefined;
  if (operator === '<<' || operator === '>>') return isRight && value === 31 ? 30 : value + 1;
  if (!/^[<>]=?$/.test(operator)) return value + 1;
  // The boundary mutant moves the limit one way, and this one the other.
  const moved = (operator === '<' || operator === '>=') === isRight ? value - 1 : value + 1;
  return moved >= least && moved <= greatest ? moved : undefined;
}

function changedText(tree: Tree, node: NodeOf<'literal'>): string | undefined {
  if (node.value === 'true' || node.value === 'false') return String(node.value === 'false');
  const value = tree.fixed(node);
  if (value === undefined) return undefined;
  const isHex = /^0x/i.test(node.value);
  if (tree.isFloat(node)) {
    const changed = value === 0 ? 1 : value < TINY || value >= HUGE ? 0 : 2 * value;
    return `${changed}${Number.isInteger(changed) ? '.0' : ''}${/[fh]$/.exec(node.value)?.[0] ?? ''}`;
  }
  const changed = changedInteger(tree, node, value);
  if (changed === undefined) return undefined;
  return `${isHex ? `0x${changed.toString(16)}` : changed}${/[iu]$/.exec(node.value)?.[0] ?? ''}`;
}

export function* literalFaults(tree: Tree, node: NodeOf<'literal'>): Generator<Proposal> {
  const ancestors = tree.ancestors(node);
  const list = ancestors.find((outer) => outer.kind === 'call-expression')?.arguments ?? [];
  const isTable = list.length > LONGEST_LIST;
  if (isTable && node.start >= list[1].start && node.end <= list[list.length - 2].end) return;
  const text = changedText(tree, node);
  if (text === undefined) return;
  const user = ancestors.find(({ kind }) => !/^(parenthesized|unary)-/.test(kind));
  const isMask = user?.kind === 'binary-expression' && user.operator.value === '&';
  const isQuotable = user && !isTable && !('body' in user) && user.kind !== 'switch';
  yield {
    operator: isMask ? 'mask' : 'constant',
    at: node,
    code: [text],
    within: isQuotable ? user : undefined,
  };
}

function maskMatters(tree: Tree, node: Node, masked: ExpressionElem, mask?: number): boolean {
  // Only a run of low bits can be shown to remove nothing.
  if (mask === undefined || !Number.isInteger(Math.log2(mask + 1))) return true;
  const [least, greatest] = boundsOf(tree, masked);
  if (least >= 0 && greatest <= mask) return false;
  const user = tree.user(node);
  const isShifted = user?.kind === 'binary-expression' && user.operator.value === '<<';
  return !isShifted || (mask + 1) * 2 ** (tree.fixed(user.right) ?? 0) < 2 ** 32;
}

/** `x + eps`, `x * scale`, `i - 1` and `x & mask`, each without its constant. */
export function* droppedConstants(
  tree: Tree,
  node: NodeOf<'binary-expression'>,
): Generator<Proposal> {
  const operator = node.operator.value;
  const keepsRight = /^[+*&]$/.test(operator) && !isConstantLike(tree, node.right);
  const [kept, constant] = keepsRight ? [node.right, node.left] : [node.left, node.right];
  if (!isConstantLike(tree, constant)) return;
  if (tree.program.typeOf(kept).kind !== tree.program.typeOf(node).kind) return;
  const value = tree.fixed(constant);
  if (operator === '&') {
    if (tree.scalarOf(node) !== 'bool' && maskMatters(tree, node, kept, value))
      yield { operator: 'mask', at: node, code: code`${kept}` };
    return;
  }
  const isAdded = (operator === '+' || operator === '-') && value !== 0;
  const isFactor = (operator === '*' || operator === '/') && value !== 1;
  if (isAdded || isFactor) yield { operator: 'constant', at: node, code: code`${kept}` };
}
