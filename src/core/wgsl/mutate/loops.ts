import { nameOf, type NodeOf } from '../parse';
import { rootOf } from '../uses';
import { boundsOf } from './bounds';
import { countedLoop, type CountedLoop } from './counted-loop';
import { operand, summand } from './expressions';
import { code, type Proposal } from './proposal';
import { contains, descendants, type Tree } from './tree';

/**
 * Whether the order of iterations shows by more than rounding: the loop shifts an array in place,
 * or stores a running value, as a prefix sum does. A reversed sum would be an equivalent mutant.
 */
function orderMatters(tree: Tree, loop: NodeOf<'for'>, { counter }: CountedLoop): boolean {
  const stores = descendants(loop.body, 'assign').flatMap(({ lhs, rhs }) =>
    lhs.kind === 'phony' ? [] : [{ lhs, rhs, root: rootOf(tree.program, lhs) }],
  );
  const running = stores.flatMap(({ lhs, root }) =>
    lhs.kind === 'ref' && root && !contains(loop, root) ? [root] : [],
  );
  return stores.some(({ lhs, rhs, root }) => {
    if (tree.mentions(counter, lhs).length === 0) return false;
    const shifts = descendants(rhs, 'component-expression').some(
      (read) =>
        rootOf(tree.program, read) === root &&
        tree.mentions(counter, read).length > 0 &&
        tree.program.typeOf(read).kind === tree.program.typeOf(lhs).kind &&
        !tree.same(read, lhs),
    );
    return shifts || running.some((variable) => tree.mentions(variable, rhs).length > 0);
  });
}

export function* loopFaults(tree: Tree, loop: NodeOf<'for'>): Generator<Proposal> {
  const counted = countedLoop(tree, loop);
  if (!counted) return;
  const { counter, first, condition, limit, isInclusive, step, update } = counted;
  const name = nameOf(counter);
  const stride = step === 1 ? '1' : operand(tree, step);
  const header = { start: counter.start, end: update.end };
  const shortened = code`${name} + ${stride} ${condition.operator.value} ${limit}`;
  if (tree.fixed(limit) === undefined || step !== 1)
    yield { operator: 'loop', at: condition, code: shortened };
  if (first.kind !== 'literal' || tree.isFromMacro(first)) {
    const late = code`${summand(tree, first)} + ${stride}`;
    yield { operator: 'loop', at: first, code: late, within: header };
  }

  const span = boundsOf(tree, limit)[1] - boundsOf(tree, first)[0] + Number(isInclusive);
  if (span <= (step === 1 ? 1 : (tree.fixed(step) ?? 1))) return;
  const doubled = step === 1 ? code`${name} += 2` : code`${name} += 2 * ${stride}`;
  if (step === 1 || step.kind !== 'literal' || tree.isFromMacro(step))
    yield { operator: 'loop', at: update, code: doubled, within: header };
  if (step !== 1 || !orderMatters(tree, loop, counted)) return;
  const type = tree.scalarOf(condition.left) ?? 'u32';
  const last = code`${type}(${limit})${isInclusive ? '' : ' - 1'}`;
  const reversed = code`var ${name} = ${last}; ${name} + 1 > ${operand(tree, first)}; ${name}--`;
  yield { operator: 'loop', at: header, code: reversed };
}
