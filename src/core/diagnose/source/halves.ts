import type { ExpressionElem } from 'wesl/core';
import type { Kernel } from '../../case/graph';
import { locate, type Position } from '../../wgsl/shader';
import { KernelTree } from './tree';

/** Where a kernel first rounds to f16. Loading an f16 value rounds nothing. */
export function firstHalfRounding(kernel: Kernel): Position | undefined {
  const tree = new KernelTree(kernel);
  const isHalf = (expression: ExpressionElem): boolean => {
    const type = tree.program.typeOf(expression);
    const element = type.kind === 'vector' || type.kind === 'matrix' ? type.elem : type;
    return element.kind === 'scalar' && element.scalar === 'f16';
  };
  const conversions = tree
    .calls(/^(?!bitcast|select)/)
    .filter((call) => call.arguments.length > 0 && isHalf(call));
  const roundings = [
    ...tree.calls(/^(quantizeToF16|pack2x16float)$/),
    ...conversions,
    ...tree.all('binary-expression').filter(isHalf),
    ...tree.all('assign').filter(({ op, rhs }) => op.value !== '=' && isHalf(rhs)),
  ];
  const first = Math.min(...roundings.map(({ start }) => start));
  return roundings.length > 0 ? locate(kernel.shader, first) : undefined;
}
