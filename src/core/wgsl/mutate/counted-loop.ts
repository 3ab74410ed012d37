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
  if (isMoved || tree.mentions(counter, update).length === 0) return undefined;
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
