import { suggestName } from '../nearest-name';
import type { Value } from './graph';
import { KernelSpec } from './kernel-spec';
import type { Place } from './place';
import { kernelFields, type ReferenceSpec } from './schema/stage';
import { refuseOtherKeys, resolveSource, type SourceContext } from './sources';
import { launchOf, moments, readTensor, type StageRun } from './stage';
import { overlap, viewOf, type Slot, type TensorTable } from './tensor-table';

const KERNEL_KEYS = Object.keys(kernelFields.shape);

/** The part of a tensor that an expectation looks at. */
export interface Target {
  slot: Slot;
  /** Takes that part from the whole tensor. */
  select(tensor: Value): Value;
}

export interface ReferenceSite {
  stage: StageRun;
  target: Target;
  /** The tables of the arms that come before this one, at this step. */
  earlierArms: ReadonlyMap<string, TensorTable>;
}

export const partOf = (target: Target, buffer: Value): Value =>
  target.select(viewOf(target.slot, buffer));

const holdsPoison = ({ table, place }: StageRun, name: string, moment: number): boolean =>
  table.buffer(table.slot(name, place).buffer, moment).source.kind === 'poison';

/** The tensors that the stage's kernels bind, less those that have no contents at that moment. */
export function boundTensors(stage: StageRun, moment: number): string[] {
  const bindings = stage.launch?.dispatches.flatMap((dispatch) => dispatch.bindings) ?? [];
  return [...new Set(bindings.flatMap(({ tensor }) => tensor ?? []))].filter(
    (name) => !holdsPoison(stage, name, moment),
  );
}

/** A reference sees tensors as the kernel did. One that had no contents then, it sees as written. */
export function referenceContext({ stage, target }: ReferenceSite, place: Place): SourceContext {
  const { table } = stage;
  const { launch, end } = moments(stage);
  return {
    loaded: table.loaded,
    scope: table.scope,
    target: partOf(target, table.buffer(target.slot.buffer, end)),
    defaultInputs: boundTensors(stage, launch),
    tensor(name) {
      if (!table.specs.has(name)) return undefined;
      if (!holdsPoison(stage, name, launch)) return readTensor(stage, name, launch);
      if (overlap(table.slot(name, place), target.slot)) {
        throw place.error({ problem: `it reads "${name}", the output that it is meant to check` });
      }
      return readTensor(stage, name, end);
    },
  };
}

/** A dispatch that grows with the steps is meant to cover a part, as of a cache. */
export const inheritsDispatch = (spec: ReferenceSpec, { kernels }: StageRun): boolean =>
  typeof spec === 'object' &&
  ['arm', ...KERNEL_KEYS].some((key) => key in spec) &&
  (spec.workgroups ?? spec.indirect) === undefined &&
  !kernels.some((kernel) => /\bstep\b/.test(String(kernel.get('workgroups')?.value)));

export function resolveReference(spec: ReferenceSpec, place: Place, site: ReferenceSite): Value {
  const { stage, target, earlierArms } = site;
  const { name, buffer } = target.slot;
  if (typeof spec === 'object' && spec.arm !== undefined) {
    refuseOtherKeys(spec, ['arm'], 'beside "arm"', place);
    const other = earlierArms.get(spec.arm)?.read(name, moments(stage).end);
    if (other) return target.select(other);
    throw place.at('arm').error({
      problem: `no arm "${spec.arm}" comes before this one`,
      remedy: suggestName(spec.arm, earlierArms.keys()),
    });
  }
  if (typeof spec === 'string' || !KERNEL_KEYS.some((key) => key in spec)) {
    return resolveSource(name, spec, place, referenceContext(site, place));
  }
  refuseOtherKeys(spec, KERNEL_KEYS, 'for a reference kernel', place);
  const kernels = spec.shader === undefined ? stage.kernels : [KernelSpec.merged(stage.kernels)];
  const { launch } = launchOf(
    stage,
    kernels.map((kernel) => kernel.with(spec, place)),
  );
  for (const { bindings } of launch.dispatches) {
    for (const { reads, tensor } of bindings)
      if (reads && tensor !== undefined) readTensor(stage, tensor, moments(stage).launch);
  }
  const written = launch.outputs.get(buffer);
  if (written) return partOf(target, written);
  throw place.error({ problem: `the reference kernel never writes "${name}"` });
}
