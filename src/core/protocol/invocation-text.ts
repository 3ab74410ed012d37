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

interface Sizes {
  workgroups: Ids;
  workgroupSize: Ids;
}

/** With only the axes that the dispatch uses. */
export function idsText(ids: Ids, { workgroups, workgroupSize }: Sizes): string {
  const axes = 1 + workgroups.findLastIndex((count, axis) => count * workgroupSize[axis] > 1);
  return axes > 1 ? `[${ids.slice(0, axes).join(', ')}]` : `${ids[0]}`;
}

/** Such as `67 (workgroup 1, local 3)`. */
export const invocationText = ({ global, workgroup, local }: Invocation, sizes: Sizes): string =>
  `${idsText(global, sizes)} (workgroup ${idsText(workgroup, sizes)}, local ${idsText(local, sizes)})`;
