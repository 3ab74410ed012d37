import { isProven, STANDING, type Detector } from '../subject';

export const subgroupSize: Detector = async (evidence) => {
  const { stage } = evidence;
  const sizes = stage?.subgroupSizes;
  if (!sizes) return undefined;
  for (const { kernel } of stage.launch.dispatches) {
    if (!kernel.features.includes('subgroups')) continue;
    const { assumedWidth } = await import('../source/subgroups');
    const assumption = assumedWidth(kernel, sizes);
    if (!assumption) continue;
    const [min, max] = sizes;
    const actual =
      min === max ? `this adapter's have ${min}` : `this adapter's may have ${min} to ${max}`;
    return {
      kind: 'subgroup-size',
      message: `The kernel assumes subgroups of ${assumption.width}, and ${actual}: ${assumption.evidence}. Take the width from @builtin(subgroup_size).`,
      // It is the root of the rest, unless a plain correction explains the row.
      standing: isProven(evidence) ? STANDING.suspected : STANDING.observed,
      breadth: -1,
      ...assumption.position,
    };
  }
  return undefined;
};
