import type { ExpressionElem } from 'wesl/core';
import type { NodeOf } from '../parse';
import { bare, type Tree } from './tree';

/** `for (var i = first; i < limit; i += step)`, whose body leaves `i` alone. */
export interface CountedLoop {
  counter: NodeOf<'var'>;
  first: ExpressionElem;
  condition: NodeOf<'binary-expression'>;
  limit: ExpressionElem;
  isInclusive: boolean;
  step: ExpressionElem | 1;
  update: NodeOf<'assign' | 'increment'>;
}

export function countedLoop(tree: Tree, loop: NodeOf<'for'>): CountedLoop | undefined {
  const { init: counter, update } = loop;
  const condition = loop.condition && bare(loop.condition);
  if (counter?.kind !== 'var' || !counter.init || condition?.kind !== 'binary-expression')
    return undefined;
  if (!/^<=?$/.test(condition.operator.value) || tree.declarationOf(condition.left) !== counter)
    return undefined;
  const isStep = update?.kind === 'assign' && update.op.value === '+=';
  if (!isStep && update?.kind !== 'increment') return undefined;
  const isMoved = tree.mentions(counter, loop.body).some((mention) => {
    const user = tree.user(mention);
    if (user?.kind === 'assign') return user.lhs === mention;
    if (user?.kind === 'unary-expression') return user.operator.value === '&';
    return user?.kind === 'increment' || user?.kind === 'decrement';
  });
  const stepped = update.kind === 'assign' ? update.lhs : update.target;
  if (isMoved || stepped.kind === 'phony' || tree.declarationOf(stepped) !== counter)
    return undefined;
  return {
    counter,
    first: counter.init,
    condition,
    limit: condition.right,
    isInclusive: condition.operator.value === '<=',
    step: update.kind === 'assign' && tree.fixed(update.rhs) !== 1 ? update.rhs : 1,
    update,
  };
}

/** The most iterations that a loop can make, where its header has only constant whole numbers. */
export function mostIterations(tree: Tree, node: NodeOf<'for'>): number | undefined {
  const loop = countedLoop(tree, node);
  const type = loop && tree.program.typeOfDeclared(loop.counter);
  if (!loop || type?.kind !== 'scalar' || !/^[iu]32$/.test(type.scalar)) return undefined;
  const [first, limit, step] = [loop.first, loop.limit, loop.step].map((part) =>
    part === 1 ? 1 : (tree.program.constant(part) ?? NaN),
  );
  const mayWrap = !(step > 0 && limit + step < 2 ** 31);
  return mayWrap || Number.isNaN(first) ? undefined : Math.max(0, (limit - first) / step + 1);
}
