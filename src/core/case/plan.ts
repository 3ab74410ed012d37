import { poisonWords } from '../compare/poison';
import type { BufferId, Command, PipelineSpec, Plan, PlanRange } from '../protocol/runner';
import { byteLength } from '../tensor/tensor';
import { roundUp } from '../wgsl/layout';
import type { Binding, BufferRange, Dispatch, Launch, Value } from './graph';

/** The largest alignment that WebGPU lets an adapter ask of a binding's offset. */
export const OFFSET_ALIGNMENT = 256;

/** Which of the two poisons a run uses. */
export type World = 0 | 1;

type Room = NonNullable<Binding['room']>;

export const bufferSize = (value: Value): number => roundUp(byteLength(value), 4);

export function pipelineOf({ kernel, bindings }: Dispatch): PipelineSpec {
  const { textKey, entry, constants, shader } = kernel;
  const layout = bindings.map(({ group, binding, type }) => ({ group, binding, type }));
  return {
    key: JSON.stringify([textKey, entry, constants, layout]),
    text: shader.text,
    entry,
    constants,
    layout,
  };
}

/** Turns launches into commands. A working buffer is handed on at its last use, and otherwise copied. */
export class PlanBuilder {
  readonly plan: Plan = { buffers: [], batches: [] };
  /** The launch behind each batch. */
  readonly launches: Launch[] = [];
  /** The value behind each read. */
  readonly reads: Value[] = [];
  readonly #free = new Map<number, number[]>();
  readonly #firstReads = new Map<string, number>();
  #commands: Command[] = [];

  /** `resident` gives the key of an input that comes from the host. */
  constructor(readonly resident: (value: Value, world: World) => string) {}

  /** `launches` are in order. Those of their outputs that `isWanted` picks are read back. */
  add(launches: readonly Launch[], world: World, isWanted: (value: Value) => boolean): void {
    const usesLeft = new Map<string, number>();
    for (const { buffers } of launches) {
      for (const { key } of buffers.values()) usesLeft.set(key, (usesLeft.get(key) ?? 0) + 1);
    }
    const onDevice = new Map<string, number>();
    for (const launch of launches) {
      this.#commands = [];
      const located = new Map<string, BufferId>();
      const spent: number[] = [];
      for (const [name, value] of launch.buffers) {
        const left = (usesLeft.get(value.key) ?? 1) - 1;
        usesLeft.set(value.key, left);
        const held = onDevice.get(value.key);
        const isWritten = launch.outputs.has(name);
        const isHandedOn =
          held !== undefined && left === 0 && isWritten && ![...located.values()].includes(held);
        const buffer = isHandedOn ? held : this.#locate(value, held, world, isWritten);
        located.set(name, buffer);
        if (held !== undefined && left === 0 && !isHandedOn) spent.push(held);
        if (value.source.kind === 'poison' && !isWritten) spent.push(buffer as number);
      }
      for (const dispatch of launch.dispatches) this.#dispatch(dispatch, located);
      for (const [name, output] of launch.outputs) {
        const buffer = located.get(name) as number;
        if (isWanted(output)) this.#read(output, buffer);
        if (usesLeft.has(output.key)) onDevice.set(output.key, buffer);
        else spent.push(buffer);
      }
      for (const buffer of spent) this.#release(buffer);
      this.plan.batches.push(this.#commands);
      this.launches.push(launch);
    }
  }

  #allocate(size: number): PlanRange & { buffer: number } {
    return {
      buffer: this.#free.get(size)?.pop() ?? this.plan.buffers.push(size) - 1,
      offset: 0,
      size,
    };
  }

  #release(buffer: number): void {
    const size = this.plan.buffers[buffer];
    this.#free.set(size, [...(this.#free.get(size) ?? []), buffer]);
  }

  #copyOf(from: PlanRange): PlanRange & { buffer: number } {
    const to = this.#allocate(from.size);
    this.#commands.push({ op: 'copy', from, to });
    return to;
  }

  #locate(value: Value, held: number | undefined, world: World, isWritten: boolean): BufferId {
    const size = bufferSize(value);
    if (value.source.kind === 'poison') {
      const to = this.#allocate(size);
      this.#commands.push({
        op: 'fill',
        to,
        word: poisonWords(value.dtype, value.source.isExtreme)[world],
      });
      return to.buffer;
    }
    const buffer = held ?? this.resident(value, world);
    return isWritten ? this.#copyOf({ buffer, offset: 0, size }).buffer : buffer;
  }

  /** A view that WebGPU would not bind in place, for its offset or its neighbours, goes through a copy. */
  #dispatch(dispatch: Dispatch, located: ReadonlyMap<string, BufferId>): void {
    const rangeOf = ({ buffer, offset, size }: BufferRange): PlanRange => ({
      buffer: located.get(buffer) ?? '',
      offset,
      size,
    });
    const clashes = (a: Binding, b: Binding): boolean =>
      a !== b &&
      located.get(a.buffer) === located.get(b.buffer) &&
      (a.type === 'storage' || b.type === 'storage');
    const copies: { range: PlanRange; copy: PlanRange & { buffer: number }; writes: boolean }[] =
      [];
    const staged = (range: PlanRange, writes: boolean): PlanRange =>
      copies[copies.push({ range, copy: this.#copyOf(range), writes }) - 1].copy;
    const inRoom = (range: PlanRange, { size, offset, parts }: Room): PlanRange => {
      const room = this.#allocate(size);
      this.#commands.push({ op: 'fill', to: room, word: 0 });
      for (const { from, at } of parts) {
        const to = { ...room, offset: at, size: from.size };
        this.#commands.push({ op: 'copy', from: rangeOf(from), to });
      }
      copies.push({ range, copy: { ...room, offset, size: range.size }, writes: true });
      return room;
    };
    const bindings = dispatch.bindings.map((binding) => {
      if (binding.room) return inRoom(rangeOf(binding), binding.room);
      return binding.offset % OFFSET_ALIGNMENT === 0 &&
        !dispatch.bindings.some((other) => clashes(binding, other))
        ? rangeOf(binding)
        : staged(rangeOf(binding), binding.writes);
    });
    const workgroups = Array.isArray(dispatch.workgroups)
      ? dispatch.workgroups
      : staged(rangeOf(dispatch.workgroups), false);
    this.#commands.push({
      op: 'dispatch',
      pipeline: pipelineOf(dispatch).key,
      bindings,
      workgroups,
    });
    for (const { range, copy, writes } of copies) {
      if (writes) this.#commands.push({ op: 'copy', from: copy, to: range });
      this.#release(copy.buffer);
    }
  }

  #read(value: Value, buffer: number): void {
    const twin = this.#firstReads.get(value.key);
    this.#firstReads.set(value.key, twin ?? this.reads.length);
    this.reads.push(value);
    this.#commands.push({ op: 'read', from: { buffer, offset: 0, size: bufferSize(value) }, twin });
  }
}
