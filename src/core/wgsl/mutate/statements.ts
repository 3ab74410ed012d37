import type { NodeOf } from '../parse';
import { fixedTruth } from './bounds';
import { leadsNowhere } from './equivalence';
import { isNeutral, SWAPS } from './expressions';
import { code, type Proposal } from './proposal';
import { bare, isLoop, type Node, type Tree } from './tree';

const isJump = (node: Node): node is NodeOf<'return' | 'break' | 'continue'> =>
  node.kind === 'return' || node.kind === 'break' || node.kind === 'continue';

const isExit = ({ body: { body }, else: other }: NodeOf<'if'>): boolean =>
  !other && body.length === 1 && isJump(body[0]);

function* guardFaults(tree: Tree, node: NodeOf<'if'>): Generator<Proposal> {
  const condition = bare(node.condition);
  const forced = !isExit(node);
  // Dropping each operand in turn asks more than dropping the whole.
  const isSplit =
    condition.kind === 'binary-expression' && condition.operator.value === (forced ? '&&' : '||');
  if (!isSplit && fixedTruth(tree, condition) !== forced)
    yield { operator: 'guard', at: condition, code: [String(forced)] };
}

function* updateFaults(tree: Tree, node: NodeOf<'assign'>): Generator<Proposal> {
  const { lhs, rhs } = node;
  const operator = node.op.value.slice(0, -1);
  const swapped = SWAPS.get(operator);
  if (!swapped || isNeutral(tree, operator, rhs) || lhs.kind === 'phony') return;
  // In a loop, `=` keeps the last term alone, which shows a case whose loop runs once.
  const isSum = /^[+|]$/.test(operator) && tree.ancestors(node).some(isLoop);
  const fits = tree.program.typeOf(lhs).kind === tree.program.typeOf(rhs).kind;
  yield {
    operator: 'operator',
    at: { start: lhs.start, end: rhs.end },
    code: code`${lhs} ${isSum && fits ? '' : swapped}= ${rhs}`,
  };
}

function isDroppable(tree: Tree, node: Node): boolean {
  if (node.kind === 'assign') return node.lhs.kind !== 'phony';
  if (!isJump(node)) return /^(call|increment|decrement)$/.test(node.kind);
  if ((node.kind === 'return' && node.value) || (node.kind === 'break' && node.condition))
    return false;
  const [, owner] = tree.ancestors(node);
  return !(owner.kind === 'if' && isExit(owner)) && !leadsNowhere(tree, node);
}

export function* statementFaults(tree: Tree, node: Node): Generator<Proposal> {
  if (node.kind === 'if') yield* guardFaults(tree, node);
  // What stands in a loop's header is the loop's to change.
  if (tree.ancestors(node).at(0)?.kind !== 'block') return;
  if (node.kind === 'assign') yield* updateFaults(tree, node);
  if (!isDroppable(tree, node)) return;
  const isBarrier = node.kind === 'call' && tree.builtinName(node.call)?.endsWith('Barrier');
  yield { operator: isBarrier ? 'barrier' : 'statement', at: node, code: [] };
}
