import type { Kernel } from '../case/graph';
import { parse } from '../wgsl/parse';

const LARGEST_TILE = 1 << 16;

/** The numbers that a kernel's edges may lie at: workgroup sizes, defines, overrides and constants. */
export function kernelSizes(kernels: readonly Kernel[]): number[] {
  const groups = kernels.flatMap(({ workgroupSize: [x, y, z] }) => [x * y * z, x, y, z]);
  const named = kernels.flatMap(({ shader, overrides }) => {
    const program = parse(shader).withOverrides(overrides);
    const constants = [...program.all('const'), ...program.all('override')];
    return [
      ...Object.values(shader.macros).map((text) => Number(text.replace(/[ui]$/, ''))),
      ...Object.values(overrides),
      ...constants.map(({ init }) => (init && program.constant(init)) ?? 0),
    ];
  });
  return [...new Set([...groups, ...named])].filter(
    (size) => Number.isInteger(size) && size > 1 && size <= LARGEST_TILE,
  );
}
