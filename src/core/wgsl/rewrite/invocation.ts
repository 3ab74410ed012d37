import type { Invocation } from '../../protocol/result';
import type { Size3 } from '../reflect';
import type { Kernel } from './kernel';

export const toIds = (linear: number, [x, y]: Size3): Size3 => [
  linear % x,
  Math.floor(linear / x) % y,
  Math.floor(linear / (x * y)),
];

export const toLinear = ([x, y, z]: Size3, [width, height]: Size3): number =>
  x + width * (y + height * z);

/** From the values of `$group` and `$local`. */
export function invocationAt(kernel: Kernel, group: number, localIndex: number): Invocation {
  const workgroup = toIds(group, kernel.dispatch.workgroups);
  const local = toIds(localIndex, kernel.workgroupSize);
  const global = workgroup.map((id, axis) => id * kernel.workgroupSize[axis] + local[axis]);
  return { global: global as Size3, workgroup, local };
}

/** Such as `67 (workgroup 1, local 3)`, with only the axes that the dispatch uses. */
export function invocationText(
  { global, workgroup, local }: Invocation,
  { workgroups, workgroupSize }: { workgroups: Size3; workgroupSize: Size3 },
): string {
  const axes =
    1 + [0, 1, 2].findLastIndex((axis) => !axis || workgroups[axis] * workgroupSize[axis] > 1);
  const ids = (values: Size3): string =>
    axes === 1 ? String(values[0]) : `[${values.slice(0, axes).join(', ')}]`;
  return `${ids(global)} (workgroup ${ids(workgroup)}, local ${ids(local)})`;
}
