import { demandsOf, type Demand } from '../case/adapter-limits';
import type { Dispatch } from '../case/graph';
import { countText } from '../protocol/number-text';
import type { Pin } from '../protocol/pins';
import { minimumSize } from '../wgsl/layout';
import type { BindingInfo, Size3 } from '../wgsl/reflect';

/** What a device has unless its page asks for more, from the WebGPU specification. */
const DEFAULT_LIMITS: Record<string, number> = {
  maxBindGroups: 4,
  maxBindingsPerBindGroup: 1000,
  maxStorageBuffersPerShaderStage: 8,
  maxUniformBuffersPerShaderStage: 12,
  maxUniformBufferBindingSize: 65_536,
  maxStorageBufferBindingSize: 134_217_728,
  maxComputeWorkgroupStorageSize: 16_384,
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65_535,
};

/** `dispatches` add what depends on a case: the sizes of its tensors and of its grids. */
export function beyondDefaults(
  pin: Pin,
  bindings: readonly BindingInfo[],
  dispatches: readonly Dispatch[],
): string[] {
  const smallest = {
    kernel: { workgroupSize: pin.workgroupSize as Size3 },
    bindings: bindings
      .filter(({ space }) => space !== 'handle')
      .map(({ name, group, space, type }) => ({
        variable: name,
        group,
        type: space,
        size: minimumSize(type),
      })),
    workgroups: [1],
  };
  const demands: Demand[] = [
    ...[smallest, ...dispatches].flatMap(demandsOf),
    ['bytes of workgroup memory', pin.workgroupBytes, 'maxComputeWorkgroupStorageSize'],
    ...bindings.map(({ binding }): Demand => [
      'binding numbers',
      binding + 1,
      'maxBindingsPerBindGroup',
    ]),
  ];
  const largest = new Map(
    demands.sort(([, a], [, b]) => a - b).map((demand) => [demand[2], demand]),
  );
  return [
    ...[...largest.values()]
      .filter(([, amount, limit]) => amount > DEFAULT_LIMITS[limit])
      .map(
        ([what, amount, limit]) =>
          `${countText(amount)} ${what}, where ${limit} is ${countText(DEFAULT_LIMITS[limit])}`,
      ),
    ...pin.features
      .filter((name) => name.includes('experimental'))
      .map((name) => `the feature ${name}`),
  ];
}
