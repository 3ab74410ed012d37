import type { ExpressionElem } from 'wesl/core';
import type { Kernel } from '../../case/graph';
import { calleeOf, nameOf } from '../../wgsl/parse';
import { locate, type Position } from '../../wgsl/shader';
import { builtinUse, innerOf, rootOf } from '../../wgsl/uses';
import { KernelTree } from './tree';

const innermost = (expression: ExpressionElem): ExpressionElem => {
  const inner = innerOf(expression);
  return inner ? innermost(inner) : expression;
};

/** Where the text first names a binding other than to store to it. */
export function firstRead(kernel: Kernel, variable: string): Position | undefined {
  const tree = new KernelTree(kernel);
  const { program } = tree;
  const stores = tree
    .all('assign')
    .flatMap(({ lhs, op }) => (op.value === '=' && lhs.kind !== 'phony' ? lhs : []));
  const passed = tree
    .calls(/./)
    .flatMap((call) =>
      builtinUse(calleeOf(call).originalName).reads ? [] : call.arguments.slice(0, 1),
    );
  const aliases = tree
    .all('let')
    .flatMap(({ init }) => (init && program.typeOf(init).kind === 'ptr' ? init : []));
  const unread = new Set([...stores, ...passed, ...aliases].map(innermost));
  const read = tree.all('ref').find((name) => {
    const root = rootOf(program, name);
    return root?.kind === 'gvar' && nameOf(root) === variable && !unread.has(name);
  });
  return read && locate(kernel.shader, read.start);
}
