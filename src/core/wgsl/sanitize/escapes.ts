import { childElems, type AbstractElem, type ExpressionElem } from 'wesl/core';
import { calleeOf } from '../parse';
import type { Kernel } from '../rewrite/kernel';
import { builtinUse } from '../uses';

/** Built-ins through which an invocation's values, or its mere presence, act on other invocations. */
const COLLECTIVE = /^(subgroup|quad)|Barrier$/;

const holds = (node: AbstractElem, test: (node: AbstractElem) => boolean): boolean =>
  test(node) || childElems(node).some((child) => holds(child, test));

/** Whether what goes into an expression can have an effect even if its result is thrown away. */
function escapes(kernel: Kernel, node: AbstractElem): boolean {
  const { program, reaches } = kernel;
  // The left side decides whether the right side has its effect.
  if (node.kind === 'binary-expression' && ['&&', '||'].includes(node.operator.value))
    return holds(node.right, (part) => escapes(kernel, part));
  if (node.kind !== 'call-expression') return false;
  const isCollective = (part: AbstractElem): boolean =>
    part.kind === 'call-expression' &&
    COLLECTIVE.test(calleeOf(part).originalName) &&
    !program.declarationOf(calleeOf(part));
  const name = calleeOf(node);
  const callee = program.declarationOf(name);
  if (callee?.kind !== 'fn') {
    const takesPointer = node.arguments.some((value) => program.typeOf(value).kind === 'ptr');
    return isCollective(node) || (takesPointer && builtinUse(name.originalName).writes);
  }
  const { uses, functions } = reaches.of(callee);
  return (
    [...uses].some(([{ kind }, { writes }]) => writes && kind !== 'var') ||
    [...functions].some(({ body }) => holds(body, isCollective))
  );
}

/** The outermost parts of an expression whose operands escape: by a store, or to other invocations. */
export const escapesIn = (kernel: Kernel, node: AbstractElem): ExpressionElem[] =>
  escapes(kernel, node)
    ? [node as ExpressionElem]
    : childElems(node).flatMap((child) => escapesIn(kernel, child));
