import { readBytes } from '../tensor/read';
import { byteLength, memoryTensor, type Tensor } from '../tensor/tensor';
import { roundUp } from '../wgsl/layout';
import {
  hostValue,
  literalValue,
  makeLaunch,
  outputOf,
  type BufferRange,
  type Launch,
  type Value,
} from './graph';
import { OFFSET_ALIGNMENT } from './plan';

const GUARD_BYTE = 0xa5;

/**
 * The zones on both sides of a buffer after a launch that is not clamped, and what they should
 * hold. With clamping no store could reach them, and the check could not fail.
 */
export function guardZones(
  launch: Launch,
  buffer: string,
  guardBytes: number,
): { got: Value; intact: Value } {
  const zone = roundUp(guardBytes, OFFSET_ALIGNMENT);
  const held = launch.buffers.get(buffer);
  if (!held) throw new RangeError(`The launch does not bind ${buffer}.`);
  const [inner, name] = [roundUp(byteLength(held), 4), `${buffer} guard`];
  const shape = [inner + 2 * zone];
  const guarded = hostValue(
    { name, dtype: 'u8', shape },
    ['guard', zone],
    [held],
    async ([tensor]) => {
      const bytes = new Uint8Array(shape[0]).fill(GUARD_BYTE);
      await readBytes(tensor, 0, undefined, bytes.subarray(zone));
      return memoryTensor(name, 'u8', shape, bytes);
    },
  );
  const moved = <Range extends BufferRange>(range: Range): Range =>
    range.buffer === buffer ? { ...range, offset: range.offset + zone } : range;
  const unclamped = makeLaunch({
    ...launch,
    adapter: { ...launch.adapter, unclamped: true },
    buffers: new Map(launch.buffers).set(buffer, guarded),
    dispatches: launch.dispatches.map(({ bindings, workgroups, ...dispatch }) => ({
      ...dispatch,
      bindings: bindings.map(moved),
      workgroups: Array.isArray(workgroups) ? workgroups : moved(workgroups),
    })),
  });
  const zones = { name, dtype: 'u8', shape: [2, zone] } as const;
  const cut = ([tensor]: Tensor[]): Tensor => ({ ...tensor, ...zones, strides: [zone + inner, 1] });
  return {
    got: hostValue(zones, 'guard zones', [outputOf(unclamped, buffer)], cut),
    intact: literalValue(zones, new Uint8Array(2 * zone).fill(GUARD_BYTE)),
  };
}
