import { stringify } from 'yaml';
import { fileName, KernelscopeError } from '../errors';
import { suggestName } from '../nearest-name';
import type { Challenge } from '../protocol/result';
import type { StageSwap, Variant } from '../protocol/run';
import type { CaseHost } from './host';
import { KernelSpec } from './kernel-spec';
import type { Loaded } from './load';
import type { Placed } from './params';
import type { Place } from './place';
import type { ChangeSpec } from './schema';
import { kernelFields, type KernelFields, type StageSpec } from './schema/stage';
import type { TensorSpec } from './schema/tensor';
import type { StageDefinition } from './stage';

/** What an arm, a rival or a request changes. The case file can spell all but the last three keys. */
export type Change = Placed<
  ChangeSpec & Pick<Variant, 'sources' | 'standIns' | 'ownIncludes' | 'swap'>
>;

/** The text that an edit replaces is not in its file just once. That is no refusal of a variant. */
export class StaleEdit extends KernelscopeError {}

export function changedTensors(
  { spec, root }: Loaded,
  changes: readonly Change[],
): Map<string, Placed<TensorSpec>> {
  const tensors = new Map<string, Placed<TensorSpec>>();
  for (const [name, value] of Object.entries(spec.tensors ?? {}))
    tensors.set(name, { value, place: root.at('tensors', name) });
  for (const change of changes) {
    for (const [name, value] of Object.entries(change.value.tensors ?? {})) {
      const place = change.place.at('tensors', name);
      if (!tensors.has(name))
        throw place.unavailable({
          problem: `"${name}" is no tensor`,
          remedy: suggestName(name, tensors.keys()),
        });
      tensors.set(name, { value, place });
    }
  }
  return tensors;
}

export interface KernelTexts extends Pick<CaseHost, 'resolve'> {
  /** A file as that kernel finds it. */
  readText: (path: string, kernel?: string) => string | undefined;
}

export function changedTexts(loaded: Loaded, changes: readonly Change[]): KernelTexts {
  const standIns = new Map(changes.flatMap(({ value }) => Object.entries(value.standIns ?? {})));
  const standIn = (path: string): string => standIns.get(path) ?? path;
  const texts = new Map<string, string>();
  const read = (path: string): string | undefined => texts.get(path) ?? loaded.host.readText(path);
  for (const { value: change, place } of changes) {
    for (const [path, text] of Object.entries(change.sources ?? {})) texts.set(path, text);
    for (const [index, edit] of (change.edit ?? []).entries()) {
      const path = standIn(loaded.path(edit.file));
      const parts = read(path)?.replaceAll('\r\n', '\n').split(edit.replace);
      if (!parts)
        throw place
          .at('edit', index, 'file')
          .unavailable({ problem: `there is no file ${edit.file}` });
      if (parts.length !== 2) {
        const { findings } = place.at('edit', index, 'replace').error({
          expected: `this text once in ${fileName(path)}`,
          found: `it ${parts.length - 1} times`,
          remedy: 'If the kernel has changed, bring this edit up to date.',
        });
        throw new StaleEdit(...findings);
      }
      texts.set(path, parts.join(edit.with));
    }
  }
  const own = new Map(changes.flatMap(({ value }) => Object.entries(value.ownIncludes ?? {})));
  const readText: KernelTexts['readText'] = (path, kernel = '') => {
    const text = own.get(kernel)?.[path];
    return text === undefined ? read(path) : (text ?? undefined);
  };
  return { readText, resolve: (...parts) => standIn(loaded.host.resolve(...parts)) };
}

const inline = (value: unknown): string =>
  stringify(value, { collectionStyle: 'flow', lineWidth: 0 }).trim();

/** What a change does, for a report. */
export function describeChange(
  loaded: Loaded,
  { value }: Change,
): Pick<Challenge, 'edits' | 'settings'> {
  const edits = (value.edit ?? []).map((edit) => {
    const file = loaded.path(edit.file);
    const parts = loaded.host.readText(file)?.replaceAll('\r\n', '\n').split(edit.replace) ?? [];
    return { ...edit, file, line: parts.length > 1 ? parts[0].split('\n').length : 1 };
  });
  const settings = [value.params, value.defines, value.overrides, value.tensors, value.stages]
    .flatMap((group) => Object.entries<unknown>(group ?? {}))
    .map(([name, setting]) => `${name} = ${inline(setting)}`);
  return { edits, settings };
}

function ownKernels(spec: StageSpec, place: Place): KernelSpec[] {
  const fields: KernelFields = Object.fromEntries(
    Object.entries(spec).filter(([key]) => key in kernelFields.shape),
  );
  const common = new KernelSpec([{ value: fields, place, inherited: false }]);
  if (spec.passes)
    return spec.passes.map((pass, index) => common.with(pass, place.at('passes', index)));
  return Object.keys(fields).length > 0 ? [common] : [];
}

function stageIndex(stages: readonly StageDefinition[], name: string, place: Place): number {
  const index = stages.findIndex(({ spec, kernels }) => spec.name === name && kernels.length > 0);
  if (index >= 0) return index;
  throw place.unavailable({
    problem: `no stage "${name}" has a kernel`,
    remedy: suggestName(
      name,
      stages.map(({ spec }) => spec.name),
    ),
  });
}

/** The swapped kernel runs in the first stage of its run. The others keep only their expectations. */
function swapped(
  stages: StageDefinition[],
  { stage, through = stage, pass, ...fields }: StageSwap,
  root: Place,
): void {
  const [first, last] = [stage, through].map((name) => stageIndex(stages, name, root));
  if (last < first) throw root.error({ problem: `"${through}" comes before "${stage}"` });
  const run = stages.slice(first, last + 1);
  const { kernels, place } = stages[first];
  const replaced =
    pass === undefined
      ? run.flatMap((definition) => definition.kernels)
      : kernels.slice(pass, pass + 1);
  if (replaced.length === 0) throw place.error({ problem: `it has no pass ${pass ?? 0}` });
  const kernel = KernelSpec.merged(replaced).with(fields, place.at('swap'));
  for (const definition of run)
    stages[definition.index] = {
      ...definition,
      kernels: [],
      fusedThrough: last > first ? last : undefined,
    };
  stages[first] = {
    ...stages[first],
    kernels: pass === undefined ? [kernel] : kernels.with(pass, kernel),
  };
}

export function changedStages(
  { spec, root }: Loaded,
  changes: readonly Change[],
): StageDefinition[] {
  const stages = spec.stages.map((stage, index): StageDefinition => {
    const place = root.at('stages', index);
    if (spec.stages.findIndex(({ name }) => name === stage.name) < index) {
      throw place.at('name').error({ problem: `an earlier stage is named "${stage.name}" too` });
    }
    return { index, spec: stage, place, kernels: ownKernels(stage, place) };
  });
  const layer = (index: number, fields: KernelFields, place: Place): void => {
    stages[index] = {
      ...stages[index],
      kernels: stages[index].kernels.map((kernel) => kernel.with(fields, place)),
    };
  };
  for (const { value: change, place } of changes) {
    if (change.swap) swapped(stages, change.swap, root);
    const { defines, overrides } = change;
    if (defines ?? overrides)
      for (const index of stages.keys()) layer(index, { defines, overrides }, place);
    for (const [name, fields] of Object.entries(change.stages ?? {})) {
      layer(stageIndex(stages, name, place.at('stages', name)), fields, place.at('stages', name));
    }
  }
  return stages;
}
