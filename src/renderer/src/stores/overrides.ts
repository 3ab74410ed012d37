import { fileName } from '../../../core/errors';
import type { AdapterSetting, Variant } from '../../../core/protocol/run';
import { adapterText } from '../../../core/protocol/sweep-summary';

/** What the window adds to a plain `run` of the case's file. */
export interface RunSettings {
  variant: Variant;
  adapter: AdapterSetting;
  timeoutSeconds: number | null;
}

export interface Override {
  text: string;
  /** The settings that change when it is dropped. */
  dropped: Partial<RunSettings>;
}

const without = <Value>(values: Record<string, Value>, names: string[]) =>
  Object.fromEntries(Object.entries(values).filter(([name]) => !names.includes(name)));

export function withoutNames(
  variant: Variant,
  part: 'params' | 'tensors',
  names: string[],
): Variant {
  const { [part]: values = {}, ...others } = variant;
  const left = without(values, names);
  return Object.keys(left).length > 0 ? { ...others, [part]: left } : others;
}

export function variantOverrides(variant: Variant): Override[] {
  const { params = {}, tensors = {}, seed, inputs } = variant;
  const override = (text: string, left: Variant): Override => ({
    text,
    dropped: { variant: left },
  });
  return [
    ...Object.entries(params).map(([name, value]) =>
      override(`${name} = ${String(value)}`, withoutNames(variant, 'params', [name])),
    ),
    ...Object.entries(tensors).map(([name, file]) =>
      override(`${name} from ${fileName(file)}`, withoutNames(variant, 'tensors', [name])),
    ),
    ...(seed ? [override(`seed ${seed}`, { ...variant, seed: undefined })] : []),
    ...(inputs ? [override(`${inputs} inputs`, { ...variant, inputs: undefined })] : []),
  ];
}

export function overridesOf({ variant, adapter, timeoutSeconds }: RunSettings): Override[] {
  const device = [
    adapterText(adapter),
    adapter.host && `on ${adapter.host}`,
    adapter.native && 'native',
  ]
    .filter(Boolean)
    .join(', ');
  return [
    ...variantOverrides(variant),
    ...(device ? [{ text: device, dropped: { adapter: {} } }] : []),
    ...(timeoutSeconds === null
      ? []
      : [{ text: `timeout ${timeoutSeconds} s`, dropped: { timeoutSeconds: null } }]),
  ];
}
