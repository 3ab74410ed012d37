import type { Invocation } from './result';

type Ids = Invocation['global'];

/** x varies fastest, as in `local_invocation_index`. */
export const toIds = (linear: number, [x, y]: Ids): Ids => [
  linear % x,
  Math.floor(linear / x) % y,
  Math.floor(linear / (x * y)),
];

export const toLinear = ([x, y, z]: Ids, [width, height]: Ids): number =>
  x + width * (y + height * z);

/** Such as `67 (workgroup 1, local 3)`, with only the axes that the dispatch uses. */
export function invocationText(
  { global, workgroup, local }: Invocation,
  { workgroups, workgroupSize }: { workgroups: Ids; workgroupSize: Ids },
): string {
  const axes = 1 + workgroups.findLastIndex((count, axis) => count * workgroupSize[axis] > 1);
  const text = (ids: Ids): string =>
    axes > 1 ? `[${ids.slice(0, axes).join(', ')}]` : `${ids[0]}`;
  return `${text(global)} (workgroup ${text(workgroup)}, local ${text(local)})`;
}
