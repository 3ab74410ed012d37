import { fileName, KernelscopeError } from '../errors';
import { suggestName } from '../nearest-name';
import { byteLength, describeType, elementCount } from '../tensor/tensor';
import { encodeValue, roundUp, ValueError } from '../wgsl/layout';
import type { BindingInfo, Size3 } from '../wgsl/reflect';
import { locate } from '../wgsl/shader';
import { misfit } from './fit';
import { literalValue, type Binding, type BufferRange, type Dispatch, type Value } from './graph';
import type { ResolvedKernel } from './kernel';
import type { Entry, KernelSpec, OfferedNames } from './kernel-spec';
import type { Place, Quantity } from './place';
import { overlap, type Moment, type Slot, type TensorTable } from './tensor-table';

export interface DispatchSite {
  spec: KernelSpec;
  resolved: ResolvedKernel;
  table: TensorTable;
  moment: Moment;
  offered: OfferedNames;
  /** The launch's buffers, to which this dispatch adds its own. */
  buffers: Map<string, Value>;
}

function slotRange(
  slot: Slot,
  place: Place,
  { table, moment, buffers }: DispatchSite,
): BufferRange {
  const whole = table.buffer(slot.buffer, moment);
  const end = slot.byteOffset + byteLength(slot);
  if (slot.byteOffset % 4 !== 0 || (end % 4 !== 0 && end < byteLength(whole))) {
    throw place.error({
      expected: 'a view that starts and ends on a multiple of 4 bytes',
      found: `"${slot.name}" at bytes ${slot.byteOffset} to ${end}`,
    });
  }
  buffers.set(slot.buffer, whole);
  return { buffer: slot.buffer, offset: slot.byteOffset, size: roundUp(byteLength(slot), 4) };
}

function literalRange(
  variable: BindingInfo,
  { value, place }: Entry<unknown>,
  { resolved, buffers }: DispatchSite,
): BufferRange {
  try {
    const bytes = encodeValue(variable.type, value, (leaf, path) =>
      place.at(...path).number(leaf as Quantity, resolved.scope),
    );
    const buffer = `#${buffers.size} ${variable.name}`;
    buffers.set(
      buffer,
      literalValue({ name: variable.name, dtype: 'u8', shape: [bytes.length] }, bytes),
    );
    return { buffer, offset: 0, size: roundUp(bytes.length, 4) };
  } catch (error) {
    throw error instanceof ValueError
      ? place.at(...error.path).error({ problem: error.message })
      : error;
  }
}

function unknownVariable(
  name: string,
  { place }: Entry<unknown>,
  { file, reflection }: ResolvedKernel,
): Error {
  const remedy = suggestName(
    name,
    reflection.bindings.map((variable) => variable.name),
  );
  return place.error({ problem: `${fileName(file)} has no binding "${name}"`, remedy });
}

function bindVariable(variable: BindingInfo, site: DispatchSite): Binding & { slot?: Slot } {
  const { spec, resolved, table } = site;
  const { name, group, binding, space, access, type } = variable;
  if (space === 'handle') {
    const message = `"${name}" is a ${type.text}. Textures and samplers are not supported: bind buffers.`;
    throw new KernelscopeError({
      kind: 'input',
      message,
      ...locate(resolved.shader, variable.offset),
    });
  }
  const given = spec.entries('bind');
  const entry = given.get(name);
  const common = {
    variable: name,
    group,
    binding,
    type: space === 'uniform' ? space : access === 'read' ? 'read-only-storage' : 'storage',
    ...resolved.entry.uses[name],
  } as const;
  const target = entry?.value ?? name;
  const namesTensor =
    typeof target === 'string' && (table.specs.has(target) || type.kind !== 'scalar');
  if (entry && !namesTensor) return { ...common, ...literalRange(variable, entry, site) };
  if (!entry && !table.specs.has(name)) {
    const isDeclared = (other: string): boolean =>
      resolved.reflection.bindings.some((known) => known.name === other);
    const stray = [...given].find(([other, { inherited }]) => !inherited && !isDeclared(other));
    if (stray) throw unknownVariable(...stray, resolved);
    const { file, line } = locate(resolved.shader, variable.offset);
    throw (spec.get('bind') ?? spec).place.error({
      problem: `nothing is bound to "${name}", the ${type.text} at ${fileName(file)}:${line}`,
      remedy:
        `Add it to "bind", or name a tensor so. ${space === 'uniform' ? '' : suggestName(name, table.specs.keys())}`.trim(),
    });
  }
  const place = entry?.place ?? table.specs.get(name)?.place ?? spec.place;
  const slot = table.slot(target as string, place);
  const problem = misfit(slot, type);
  if (problem)
    throw place.error({
      ...problem,
      problem: problem.problem ?? `it does not fit the binding "${name}"`,
    });
  return { ...common, ...slotRange(slot, place, site), tensor: slot.name, slot };
}

function workgroupsOf(site: DispatchSite): Size3 | BufferRange {
  const { spec, resolved, table } = site;
  const layer = spec.layers.findLast(({ value }) => value.workgroups ?? value.indirect);
  if (!layer)
    throw spec.place.error({ problem: 'it needs "workgroups", the size of the dispatch' });
  const { workgroups, indirect = '' } = layer.value;
  if (workgroups) {
    if (indirect)
      throw layer.place.at('indirect').error({ problem: 'it has no meaning beside "workgroups"' });
    const [x, y = 1, z = 1] = layer.place.at('workgroups').integers(workgroups, resolved.scope);
    return [x, y, z];
  }
  const place = layer.place.at('indirect');
  const slot = table.slot(indirect, place);
  if (slot.dtype !== 'u32' || elementCount(slot.shape) < 3)
    throw place.error({ expected: 'three u32 values', found: describeType(slot) });
  return { ...slotRange(slot, place, site), size: 12 };
}

/** Binds the variables that the entry point uses. The others need nothing. */
export function resolveDispatch(site: DispatchSite): Dispatch {
  const { spec, resolved, offered, table } = site;
  const { reflection, entry, kernel } = resolved;
  for (const [name, given] of spec.entries('bind')) {
    const isDeclared = reflection.bindings.some((variable) => variable.name === name);
    if (isDeclared || !given.inherited)
      offered.offer(given, isDeclared ? undefined : () => unknownVariable(name, given, resolved));
  }
  const bound = reflection.bindings
    .filter(({ name }) => Object.hasOwn(entry.uses, name))
    .map((variable) => bindVariable(variable, site));
  for (const writer of bound.filter(({ writes }) => writes)) {
    const other = bound.find(
      (binding) =>
        binding !== writer && writer.slot && binding.slot && overlap(writer.slot, binding.slot),
    );
    if (!other) continue;
    throw (spec.get('bind') ?? spec).place.error({
      problem: `"${writer.variable}" (${writer.tensor ?? ''}) is written, and overlaps "${other.variable}" (${other.tensor ?? ''})`,
      remedy: 'WebGPU forbids that: bind memory that is updated in place once.',
    });
  }
  const unused = reflection.bindings
    .filter(({ name }) => !Object.hasOwn(entry.uses, name))
    .map(({ name }) => spec.entries('bind').get(name)?.value ?? name)
    .filter((tensor): tensor is string => typeof tensor === 'string' && table.specs.has(tensor));
  return { kernel, bindings: bound, unused, workgroups: workgroupsOf(site), place: spec.place };
}
