import { LAUNCH_KEYS } from '../protocol/beside';
import type { StageSwap } from '../protocol/run';
import { Spelt, YamlText } from '../yaml/editing';
import type { Blueprint } from './blueprint';
import type { Entry, KernelSpec } from './kernel-spec';
import type { Key } from './place';
import { CASE_KEY_ORDER } from './schema';
import { kernelFields } from './schema/stage';
import type { StageRun } from './stage';

const LAUNCH_PARTS = [...Object.keys(kernelFields.shape), 'passes', 'expect', 'bytes', 'flops'];

/** The keys that the swapped kernel ran with, less those that were meant for another shader. */
function keysOf(stage: StageRun, pass: number, yaml: YamlText): Record<string, unknown> {
  const spec: KernelSpec = stage.kernels[pass];
  const { kernel, bindings } = stage.launch?.dispatches[pass] ?? {};
  const spelt = ({ value, place }: Entry<unknown>): unknown => {
    const source = place.path[0] === 'stages' ? yaml.source(place.path) : undefined;
    return source === undefined || typeof value === 'string' ? value : new Spelt(source);
  };
  const mapping = (key: 'defines' | 'overrides' | 'bind', known?: string[]): object | undefined => {
    const entries = [...spec.entries(key)].filter(([name]) => known?.includes(name) ?? true);
    const spelling = entries.map(([name, entry]) => [name, spelt(entry)] as const);
    return entries.length > 0 ? Object.fromEntries(spelling) : undefined;
  };
  const size = spec.layers.findLast(({ value }) => value.workgroups ?? value.indirect)?.value;
  return {
    entry: spec.get('entry')?.value === kernel?.entry ? kernel?.entry : undefined,
    include: spec.get('include')?.value,
    defines: mapping('defines'),
    overrides: mapping('overrides', Object.keys(kernel?.overrides ?? {})),
    bind: mapping(
      'bind',
      bindings?.map(({ variable }) => variable),
    ),
    workgroups: size?.workgroups,
    indirect: size?.indirect,
  };
}

/** Changes no more lines than it must, so that the comments on the others stay. */
function setKeys(yaml: YamlText, path: Key[], own: object, keys: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(keys)) {
    const old: unknown = own[key as keyof typeof own];
    const isMapping =
      typeof value === 'object' && !Array.isArray(value) && !(value instanceof Spelt);
    if (value === undefined) yaml.delete([...path, key]);
    else if (isMapping && typeof old === 'object' && old !== null) {
      const dropped = Object.fromEntries(Object.keys(old).map((name) => [name, undefined]));
      setKeys(yaml, [...path, key], old, { ...value, ...dropped, ...value });
    } else if (
      value instanceof Spelt
        ? yaml.source([...path, key]) !== value.source
        : JSON.stringify(old) !== JSON.stringify(value)
    )
      yaml.set([...path, key], value);
  }
}

/**
 * Writes a swap into the text of its case. A fused kernel takes the place of its first stage, with
 * the expectations that it was held to.
 */
export function rewriteStages(
  text: string,
  original: Blueprint,
  swapped: Blueprint,
  swap: StageSwap,
): string {
  const [before, yaml] = [new YamlText(text), new YamlText(text, CASE_KEY_ORDER)];
  const { stages } = original.tensors.loaded.spec;
  const [first, last] = [swap.stage, swap.through ?? swap.stage].map((name) =>
    stages.findIndex((stage) => stage.name === name),
  );
  const stage = swapped.stages.find(({ index }) => index === first);
  if (!stage) throw original.tensors.loaded.root.error({ problem: `"${swap.stage}" does not run` });
  const shader = swap.shader ?? stage.kernels[swap.pass ?? 0].get('shader')?.value;
  const keys = { shader, ...keysOf(stage, swap.pass ?? 0, before) };
  const pass = swap.pass === undefined ? undefined : stages[first].passes?.[swap.pass];
  if (pass) {
    // What the pass takes from its stage stays there.
    const isOwn = (key: string): boolean =>
      key === 'shader' || key in pass || LAUNCH_KEYS.some((own) => own === key && swap[own]);
    const own = Object.fromEntries(Object.entries(keys).filter(([key]) => isOwn(key)));
    setKeys(yaml, ['stages', first, 'passes', swap.pass ?? 0], pass, own);
    return yaml.text;
  }
  setKeys(yaml, ['stages', first], stages[first], { ...keys, passes: undefined });

  const isChecked = (blueprint: Blueprint, index: number, row: string): boolean =>
    blueprint.checks.some((check) => check.stage.index === index && check.name === row);
  for (let index = first; index <= last; index++) {
    for (const [row, { guard }] of Object.entries(stages[index].expect ?? {})) {
      const path = ['stages', index, 'expect', row];
      // A guard needs its launch in its own stage, which it now gets.
      const isDropped =
        isChecked(original, index, row) && !isChecked(swapped, index, row) && !guard;
      if (isDropped && index === first) yaml.delete(path);
      if (!isDropped && index > first)
        yaml.set(path.with(1, first), new Spelt(before.source(path) ?? ''));
    }
  }
  for (let index = last; index > first; index--) {
    if (!stages[index].set) yaml.delete(['stages', index]);
    else for (const key of LAUNCH_PARTS) yaml.delete(['stages', index, key]);
  }
  if (last > first) yaml.set(['stages', first, 'name'], `${swap.stage} to ${stages[last].name}`);
  return yaml.text;
}
