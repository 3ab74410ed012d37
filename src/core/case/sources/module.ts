import { suggestName } from '../../nearest-name';
import type { Setting } from '../../protocol/run';
import type { Tensor } from '../../tensor/tensor';
import { hostValue, type Value } from '../graph';
import { declaredType, reportedAt, type SourceSite } from './context';

export function splitModule(reference: string): { file: string; exported: string } {
  const [, file = reference, exported = 'default'] = /^(.*)#([^#/\\]+)$/.exec(reference) ?? [];
  return { file, exported };
}

/** A function gets only the params that it lists, so that its result is keyed by those alone. */
function paramsOf({ fields, place, scope }: SourceSite): Record<string, Setting> {
  const listed = fields.with ?? {};
  const entries: (readonly [string, Setting])[] = Array.isArray(listed)
    ? listed.map((name) => [name, name] as const)
    : Object.entries(listed);
  return Object.fromEntries(
    entries.map(([name, setting]): [string, Setting] => {
      if (typeof setting !== 'string') return [name, setting];
      const known = scope.value(setting);
      if (typeof known === 'string') return [name, known];
      const isWord = known === undefined && !Array.isArray(listed) && /^[a-z][\w-]*$/.test(setting);
      return [name, isWord ? setting : place.at('with', name).number(setting, scope)];
    }),
  );
}

export function moduleValue(site: SourceSite): Value {
  const { fields, place, loaded, target } = site;
  const { file, exported } = splitModule(fields.module ?? '');
  const stamp = loaded.modules.get(file);
  if (stamp instanceof Error) throw stamp;
  const names = fields.inputs ?? site.defaultInputs ?? [];
  const inputs = names.map((name, index) => {
    const value = site.tensor(name);
    if (value) return value;
    throw place
      .at('inputs', index)
      .error({ problem: `"${name}" is no tensor`, remedy: suggestName(name, loaded.tensorNames) });
  });
  const type = declaredType({ ...site, target: target && { ...target, dtype: 'f64' } });
  const call = {
    file: loaded.path(file),
    exported,
    params: paramsOf(site),
    // A reference keeps the precision that the function returns.
    dtype: target ? fields.dtype : type.dtype,
    shape: type.shape,
  };
  const compute = (tensors: Tensor[], signal: AbortSignal): Promise<Tensor> =>
    loaded.host.callModule(
      { ...call, inputs: Object.fromEntries(names.map((name, at) => [name, tensors[at]])) },
      signal,
    );
  const params = Object.entries(call.params).map(([name, value]) => [
    name,
    typeof value,
    String(value),
  ]);
  return hostValue(
    type,
    ['module', stamp, { ...call, params }, names],
    inputs,
    reportedAt(place, compute),
  );
}
