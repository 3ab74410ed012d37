import {
  childElems,
  visitAst,
  type AbstractElem,
  type FnElem,
  type FunctionCallExpression,
} from 'wesl/core';
import { calleeOf, type Program } from '../parse';
import type { Kernel } from '../rewrite/kernel';
import { locate } from '../shader';
import type { SanitizerFinding } from './findings';

const EXCHANGE = 'atomicCompareExchangeWeak';

/** Whether a call's result goes anywhere but into local variables, and from there back into the call. */
function isLookedAt(program: Program, fn: FnElem, call: FunctionCallExpression): boolean {
  const carriers = new Set<unknown>([call]);
  const carries = (node: AbstractElem): boolean =>
    carriers.has(node.kind === 'ref' ? program.declarationOf(node.ident) : node) ||
    childElems(node).some(carries);
  // A function may act on its arguments, and so may whatever is given a pointer.
  const handsOn = (node: AbstractElem): boolean => {
    if (node === call) return false;
    const acts =
      (node.kind === 'unary-expression' && node.operator.value === '&') ||
      (node.kind === 'call-expression' &&
        (program.declarationOf(calleeOf(node))?.kind === 'fn' ||
          node.arguments.some((value) => program.typeOf(value).kind === 'ptr')));
    return acts ? carries(node) : childElems(node).some(handsOn);
  };
  const flowsInto = (local: unknown, value: AbstractElem): boolean => {
    if (carries(value)) carriers.add(local);
    return handsOn(value);
  };
  const looks = (node: AbstractElem): boolean => {
    if (node.kind === 'call') return handsOn(node.call);
    if (node.kind === 'let' || node.kind === 'var')
      return node.init !== undefined && flowsInto(node, node.init);
    if (node.kind === 'assign') {
      if (node.lhs.kind === 'phony') return handsOn(node.rhs);
      const target = node.lhs.kind === 'ref' ? program.declarationOf(node.lhs.ident) : undefined;
      if (target?.kind === 'var') return flowsInto(target, node.rhs);
    }
    const isValue = node.kind === 'ref' || node.kind.endsWith('-expression');
    return isValue ? carries(node) : childElems(node).some(looks);
  };
  // A loop carries a value to statements above it.
  for (let known = 0; known < carriers.size;) {
    known = carriers.size;
    if (looks(fn.body)) return true;
  }
  return false;
}

/** A note on each compare-exchange whose failure nothing would notice. No launch is sure to show one. */
export function uncheckedExchanges({ program, reach }: Kernel): SanitizerFinding[] {
  const notes: SanitizerFinding[] = [];
  for (const fn of reach.functions) {
    visitAst(fn.body, (node) => {
      if (node.kind !== 'call-expression' || calleeOf(node).originalName !== EXCHANGE) return;
      if (isLookedAt(program, fn, node)) return;
      notes.push({
        kind: 'note',
        message: `Nothing checks the result of this ${EXCHANGE}, so its update can be lost. It stores nothing if another invocation has changed the value, and WGSL lets it fail even if none has. Retry until .exchanged is true.`,
        ...locate(program.shader, node.start),
        subject: EXCHANGE,
      });
    });
  }
  return notes;
}
