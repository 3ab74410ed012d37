import type { AdapterSetting, KernelOutline } from '../protocol/run';
import { describeType } from '../tensor/tensor';
import { locate } from '../wgsl/shader';
import { resolveDispatch } from './dispatch';
import { makeLaunch, type Launch, type Value } from './graph';
import { resolveKernel, type Shaders } from './kernel';
import type { KernelSpec, OfferedNames } from './kernel-spec';
import type { Place } from './place';
import { checkRequirements } from './requirements';
import type { StageSpec } from './schema/stage';
import { resolveSource } from './sources';
import { reshaped } from './sources/transforms';
import { withView, type Moment, type TensorTable } from './tensor-table';

/** A stage of the case with a variant's changes applied. */
export interface StageDefinition {
  index: number;
  spec: StageSpec;
  place: Place;
  kernels: readonly KernelSpec[];
  /** Set in a run of stages that a single kernel replaces: the index of its last stage. */
  fusedThrough?: number;
}

/** What the stages of one arm share. */
export interface ArmContext {
  /** What rows show: the values of `each`, then `armName`. */
  arm?: string;
  /** Its key under `arms`. */
  armName?: string;
  adapter: AdapterSetting;
  shaders: Shaders;
  offered: OfferedNames;
}

/** One stage at one step, in one arm. */
export interface StageRun extends StageDefinition {
  context: ArmContext;
  table: TensorTable;
  launch?: Launch;
  outlines: KernelOutline[];
  /** The buffers that it reads, as they are when it starts. */
  inputs: Map<string, Value>;
}

export const moments = ({
  index,
}: StageDefinition): Record<'start' | 'launch' | 'end', Moment> => ({
  start: 2 * index,
  launch: 2 * index + 1,
  end: 2 * index + 2,
});

/** These kernels on the tensors as the stage finds them. Nothing is written back. */
export function launchOf(
  stage: StageRun,
  kernels: readonly KernelSpec[],
): { launch: Launch; outlines: KernelOutline[] } {
  const { context, table, spec } = stage;
  const { shaders, offered, adapter } = context;
  const buffers = new Map<string, Value>();
  const outlines: KernelOutline[] = [];
  const dispatches = kernels.map((kernelSpec) => {
    const resolved = resolveKernel(kernelSpec, table.scope, shaders, offered);
    const { file, shader, entry } = resolved;
    const dispatch = resolveDispatch({
      spec: kernelSpec,
      resolved,
      table,
      moment: moments(stage).launch,
      offered,
      buffers,
    });
    const { file: entryFile, line: entryLine } = locate(shader, entry.offset);
    const tensors = dispatch.bindings.flatMap(({ variable, tensor }) =>
      tensor === undefined ? [] : [[variable, tensor] as const],
    );
    outlines.push({
      file,
      entry: entry.name,
      entryFile,
      entryLine,
      inactive: shader.inactive,
      bindings: Object.fromEntries(tensors),
    });
    return dispatch;
  });
  return {
    launch: makeLaunch({ stage: spec.name, step: table.step, adapter, buffers, dispatches }),
    outlines,
  };
}

/** A tensor's contents at a moment of the stage. If they are from before it, they count as its input. */
export function readTensor(stage: StageRun, name: string, moment: Moment): Value | undefined {
  const { table, place } = stage;
  if (!table.specs.has(name)) return undefined;
  const { buffer } = table.slot(name, place);
  const held = table.buffer(buffer, moment);
  if (held === table.buffer(buffer, moments(stage).start)) stage.inputs.set(buffer, held);
  return table.read(name, moment);
}

function setTensors(stage: StageRun): void {
  const { table, spec } = stage;
  const { launch: moment } = moments(stage);
  for (const [name, source] of Object.entries(spec.set ?? {})) {
    const place = stage.place.at('set', name);
    const slot = table.slot(name, place);
    const isMade =
      typeof source === 'object' && source.from === undefined && source.concat === undefined;
    const typed = isMade ? { dtype: slot.dtype, shape: [...slot.shape], ...source } : source;
    const value = resolveSource(name, typed, place, {
      loaded: table.loaded,
      scope: table.scope,
      tensor: (other) => readTensor(stage, other, moment),
    });
    const significant = ({ dtype, shape }: Value | typeof slot): string =>
      describeType({ dtype, shape: shape.filter((size) => size !== 1) });
    if (significant(value) !== significant(slot))
      throw place.error({ expected: describeType(slot), found: describeType(value) });
    if (slot.buffer === name) {
      table.write(name, moment, reshaped(value, slot.shape));
      continue;
    }
    // The rest of the buffer carries over, so it is an input of the stage.
    readTensor(stage, slot.buffer, moment);
    table.write(slot.buffer, moment, withView(table.buffer(slot.buffer, moment), slot, value));
  }
}

/** Works out the stage's launch, and writes what it leaves to the table. */
export function runStage(
  definition: StageDefinition,
  table: TensorTable,
  context: ArmContext,
): StageRun {
  const stage: StageRun = { ...definition, context, table, outlines: [], inputs: new Map() };
  checkRequirements(stage.spec.require, stage.place, table.scope);
  setTensors(stage);
  if (stage.kernels.length === 0) return stage;
  const { launch, outlines } = launchOf(stage, stage.kernels);
  const written = new Set<string>();
  for (const { bindings, workgroups } of launch.dispatches) {
    const read = bindings
      .filter(({ reads, tensor }) => reads && tensor !== undefined)
      .map(({ buffer }) => buffer);
    for (const buffer of Array.isArray(workgroups) ? read : [...read, workgroups.buffer]) {
      if (!written.has(buffer)) readTensor(stage, buffer, moments(stage).launch);
    }
    // Scratch that an earlier pass has filled is no input of the stage.
    for (const { writes, tensor, buffer } of bindings)
      if (writes && tensor === buffer) written.add(buffer);
  }
  for (const [buffer, value] of launch.outputs) {
    if (table.specs.has(buffer)) table.write(buffer, moments(stage).end, value);
  }
  return Object.assign(stage, { launch, outlines });
}
