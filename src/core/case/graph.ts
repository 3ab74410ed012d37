import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { LRUCache } from 'lru-cache';
import type { Dtype } from '../dtypes';
import type { AdapterSetting } from '../protocol/run';
import { memoryTensor, type Tensor } from '../tensor/tensor';
import type { PreprocessedShader } from '../wgsl/preprocess';
import type { Size3 } from '../wgsl/reflect';
import type { Place } from './place';

/** An edit leaves most keys as they were, and a look-up is far quicker than a hash. */
const hashes = new LRUCache<string, string>({
  maxSize: 1 << 23,
  // Longer ones are kernels, of which every edit brings a new one.
  maxEntrySize: 1 << 11,
  sizeCalculation: (_, text) => text.length,
  memoMethod: (text) => bytesToHex(sha256(utf8ToBytes(text)).subarray(0, 16)),
});

export const contentKey = (content: unknown): string => hashes.memo(JSON.stringify(content));

export interface TensorType {
  name: string;
  dtype: Dtype;
  shape: readonly number[];
}

export type Compute = (inputs: Tensor[], signal: AbortSignal) => Tensor | Promise<Tensor>;

/**
 * The contents of a tensor at one moment, not yet computed. Equal keys mean equal contents, so a
 * value is computed once however many runs, arms and variants reach it.
 */
export interface Value extends TensorType {
  key: string;
  /** Values and launches are numbered as they are made, so inputs always come first. */
  order: number;
  /** Whether a kernel had a part in it. */
  fromGpu: boolean;
  source:
    | { kind: 'host'; recipe: string; inputs: readonly Value[]; compute: Compute }
    | { kind: 'poison'; isExtreme?: boolean }
    | { kind: 'launch'; launch: Launch; buffer: string };
}

export interface Kernel {
  shader: PreprocessedShader;
  /** The key of `shader.text`. */
  textKey: string;
  entry: string;
  /** The overrides that are set, by name. */
  overrides: Record<string, number>;
  /** The same as WebGPU takes them: by `@id` where there is one. */
  constants: Record<string, number>;
  /** Equal where the entry point sees the same values, whether they are set or its defaults. */
  overridesKey: string;
  features: readonly string[];
  workgroupSize: Size3;
}

export interface BufferRange {
  /** A key of `Launch.buffers`. */
  buffer: string;
  offset: number;
  /** A multiple of 4. */
  size: number;
}

export interface Binding extends BufferRange {
  variable: string;
  /** Unset for a value that the case spells out, such as a uniform struct. */
  tensor?: string;
  group: number;
  binding: number;
  type: 'uniform' | 'storage' | 'read-only-storage';
  reads: boolean;
  writes: boolean;
  /**
   * For a rewritten kernel's records, most of which never leave the device. In place of the range,
   * it binds `size` zeros with `parts` copied in. The range then receives those from `offset` on.
   */
  room?: { size: number; offset: number; parts: { from: BufferRange; at: number }[] };
}

export interface Dispatch {
  kernel: Kernel;
  bindings: readonly Binding[];
  /** The tensors that stand ready for variables which the entry point never uses. */
  unused?: readonly string[];
  workgroups: Size3 | BufferRange;
  place: Place;
}

export interface LaunchSpec {
  stage: string;
  step: number;
  adapter: AdapterSetting;
  /** What each buffer holds beforehand. */
  buffers: ReadonlyMap<string, Value>;
  dispatches: readonly Dispatch[];
}

/** The dispatches of one stage at one step. */
export interface Launch extends LaunchSpec {
  key: string;
  order: number;
  /** What the buffers that are written hold afterwards. */
  outputs: ReadonlyMap<string, Value>;
}

let nextOrder = 0;

/** `recipe` must tell apart any two computations that could give different contents. */
export function hostValue(
  { name, dtype, shape }: TensorType,
  recipe: unknown,
  inputs: readonly Value[],
  compute: Compute,
): Value {
  const recipeText = JSON.stringify(recipe);
  return {
    name,
    dtype,
    shape,
    key: contentKey([recipeText, dtype, shape, inputs.map(({ key }) => key)]),
    order: nextOrder++,
    fromGpu: inputs.some(({ fromGpu }) => fromGpu),
    source: { kind: 'host', recipe: recipeText, inputs, compute },
  };
}

/** A few bytes that are their own key. */
export const literalValue = (type: TensorType, bytes: Uint8Array): Value =>
  hostValue(type, bytesToHex(bytes), [], () =>
    memoryTensor(type.name, type.dtype, type.shape, bytes),
  );

export const poisonValue = ({ name, dtype, shape }: TensorType, isExtreme?: boolean): Value => ({
  name,
  dtype,
  shape,
  key: `${isExtreme ? 'extreme ' : ''}poison ${dtype} ${shape.join()}`,
  order: nextOrder++,
  fromGpu: false,
  source: { kind: 'poison', isExtreme },
});

/** Names and paths stay out of the key: a renamed copy of a launch is the same launch. */
export function makeLaunch(spec: LaunchSpec): Launch {
  const names = [...spec.buffers.keys()];
  const range = ({ buffer, offset, size }: BufferRange): number[] => [
    names.indexOf(buffer),
    offset,
    size,
  ];
  const key = contentKey([
    spec.adapter,
    [...spec.buffers.values()].map((value) => value.key),
    spec.dispatches.map(({ kernel, bindings, workgroups }) => [
      [kernel.textKey, kernel.entry, kernel.constants],
      bindings.map((binding) => [binding.group, binding.binding, ...range(binding)]),
      Array.isArray(workgroups) ? workgroups : { indirect: range(workgroups) },
    ]),
  ]);
  const outputs = new Map<string, Value>();
  const launch: Launch = { ...spec, key, order: nextOrder++, outputs };
  const bindings = spec.dispatches.flatMap((dispatch) => dispatch.bindings);
  for (const [buffer, { name, dtype, shape }] of spec.buffers) {
    if (!bindings.some((binding) => binding.writes && binding.buffer === buffer)) continue;
    outputs.set(buffer, {
      name,
      dtype,
      shape,
      key: `${key} ${names.indexOf(buffer)}`,
      order: nextOrder++,
      fromGpu: true,
      source: { kind: 'launch', launch, buffer },
    });
  }
  return launch;
}

/** The launch that made a value, or what the host made it of. */
export function launchBehind({ source, fromGpu }: Value): Launch | undefined {
  if (source.kind === 'launch') return source.launch;
  return source.kind === 'host' && fromGpu
    ? source.inputs.map(launchBehind).find(Boolean)
    : undefined;
}

export function outputOf({ outputs }: Launch, buffer: string): Value {
  const output = outputs.get(buffer);
  if (!output) throw new RangeError(`The launch does not write ${buffer}.`);
  return output;
}

/**
 * A function that gives each value as it would be with `replacements` (by key) in its making.
 * Only launches that `reaches` accepts are made anew, and only the host's values that `mayChange`.
 */
export function substitution(
  replacements: ReadonlyMap<string, Value>,
  reaches: (launch: Launch) => boolean,
  mayChange = ({ fromGpu }: Value): boolean => fromGpu,
): (value: Value) => Value {
  const known = new Map(replacements);
  function remake(value: Value): Value {
    const { source } = value;
    if (source.kind === 'host' && mayChange(value)) {
      return hostValue(
        value,
        JSON.parse(source.recipe),
        source.inputs.map(substitute),
        source.compute,
      );
    }
    if (source.kind !== 'launch' || !reaches(source.launch)) return value;
    const buffers = [...source.launch.buffers].map(
      ([name, held]) => [name, substitute(held)] as const,
    );
    return outputOf(makeLaunch({ ...source.launch, buffers: new Map(buffers) }), source.buffer);
  }
  function substitute(value: Value): Value {
    const result = known.get(value.key) ?? remake(value);
    known.set(value.key, result);
    return result;
  }
  return substitute;
}
