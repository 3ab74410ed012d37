import { KernelscopeError } from '../errors';
import type { AdapterDetails } from '../protocol/run';
import type { Binding, BufferRange, Kernel, Launch } from './graph';
import { bufferSize } from './plan';

export type Demand = [what: string, amount: number, limit: string];

interface Demanding {
  kernel: Pick<Kernel, 'workgroupSize'>;
  bindings: readonly (Pick<Binding, 'variable' | 'size' | 'group'> & { type: string })[];
  workgroups: number[] | BufferRange;
}

export function demandsOf({ kernel, bindings, workgroups }: Demanding): Demand[] {
  const [x, y, z] = kernel.workgroupSize;
  const uniforms = bindings.filter(({ type }) => type === 'uniform').length;
  return [
    ...bindings.flatMap(({ variable, size, type, group }): Demand[] => [
      [
        `bytes bound to "${variable}"`,
        size,
        type === 'uniform' ? 'maxUniformBufferBindingSize' : 'maxStorageBufferBindingSize',
      ],
      ['bind groups', group + 1, 'maxBindGroups'],
    ]),
    ['storage bindings', bindings.length - uniforms, 'maxStorageBuffersPerShaderStage'],
    ['uniform bindings', uniforms, 'maxUniformBuffersPerShaderStage'],
    ['invocations in a workgroup', x * y * z, 'maxComputeInvocationsPerWorkgroup'],
    ['invocations along x', x, 'maxComputeWorkgroupSizeX'],
    ['invocations along y', y, 'maxComputeWorkgroupSizeY'],
    ['invocations along z', z, 'maxComputeWorkgroupSizeZ'],
    [
      'workgroups along one axis',
      Array.isArray(workgroups) ? Math.max(...workgroups) : 0,
      'maxComputeWorkgroupsPerDimension',
    ],
  ];
}

/** Refuses, before anything is allocated, a launch that the adapter could not take. */
export function checkAdapterLimits(
  { stage, buffers, dispatches }: Launch,
  { id, limits }: AdapterDetails,
): void {
  const sizes = [...buffers.values()].map((value): Demand => [
    `bytes for "${value.name}"`,
    bufferSize(value),
    'maxBufferSize',
  ]);
  for (const dispatch of dispatches) {
    const excess = [...demandsOf(dispatch), ...sizes].find(
      ([, amount, limit]) => amount > limits[limit],
    );
    if (!excess) continue;
    const [what, amount, limit] = excess;
    const message = `Stage "${stage}" needs ${amount} ${what}, and ${limit} is ${limits[limit]} on ${id}.`;
    throw new KernelscopeError({ kind: 'device', message, stage, ...dispatch.place.location() });
  }
}
