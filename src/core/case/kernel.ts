import { LRUCache } from 'lru-cache';
import { fileName, KernelscopeError } from '../errors';
import { suggestName } from '../nearest-name';
import { loopLocalZeros } from '../wgsl/loop-locals';
import { ParserLimit } from '../wgsl/parse';
import { preprocess, type PreprocessedShader, type PreprocessRequest } from '../wgsl/preprocess';
import { reflect, type EntryInfo, type Reflection } from '../wgsl/reflect';
import { splice, type Edit, type Shader } from '../wgsl/shader';
import { isBooleanSetting } from './condition';
import { innerScope, numberOrText, type Scope } from './expression';
import { contentKey, type Kernel } from './graph';
import type { KernelTexts } from './change';
import type { Entry, KernelSpec, OfferedNames } from './kernel-spec';
import { LazyValues } from './params';

/** The parser could not read a shader. Only the device can say whether it is invalid. */
export class UnreadableShader extends KernelscopeError {
  constructor(
    readonly shader: Shader,
    limit: ParserLimit,
  ) {
    super(...limit.findings);
  }
}

function reading<T>(shader: Shader, read: () => T): T {
  try {
    return read();
  } catch (error) {
    throw error instanceof ParserLimit ? new UnreadableShader(shader, error) : error;
  }
}

const reflections = new LRUCache<string, Reflection>({ max: 512 });
const zeroEdits = new LRUCache<string, Edit[]>({ max: 512 });

function withLoopLocalZeros(shader: PreprocessedShader): PreprocessedShader {
  const edits = zeroEdits.get(shader.text) ?? reading(shader, () => loopLocalZeros(shader));
  zeroEdits.set(shader.text, edits);
  return edits.length === 0 ? shader : { ...shader, ...splice(shader, edits) };
}

type Defines = Pick<PreprocessRequest, 'defines' | 'switchedOff'>;

interface ReadShader {
  shader: PreprocessedShader;
  textKey: string;
  reflection: Reflection;
}

/** Preprocesses and reflects each shader once for a whole build, whatever the number of steps. */
export class Shaders {
  readonly #read = new Map<string, ReadShader>();

  constructor(readonly host: KernelTexts) {}

  /** The kernels that have been read, and their includes. */
  get files(): string[] {
    return [...this.#read.values()].flatMap(({ shader }) => shader.files);
  }

  read(file: string, defines: Defines, includePaths: string[]): ReadShader {
    const request = JSON.stringify([file, defines, includePaths]);
    const known = this.#read.get(request);
    if (known) return known;
    const { resolve } = this.host;
    const readText = (path: string): string | undefined => this.host.readText(path, file);
    const shader = withLoopLocalZeros(
      preprocess({ file, ...defines, includePaths, readText, resolve }),
    );
    const textKey = contentKey(shader.text);
    const reflection = reflections.get(textKey) ?? reading(shader, () => reflect(shader));
    reflections.set(textKey, reflection);
    this.#read.set(request, { shader, textKey, reflection });
    return { shader, textKey, reflection };
  }
}

const LITERAL = /^\s*-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$|^\s*0x[\da-f]+\s*$|^(true|false)$/i;

/** Defines and overrides may read each other and the params. `N: N` reads the param. */
function settingsScope(settings: ReadonlyMap<string, Entry<unknown>>, outer: Scope): Scope {
  const values = new LazyValues<number | string>();
  const booleans = new LazyValues<boolean>();
  const scopeWithout = (hidden?: string): Scope => ({
    isBoolean(name) {
      const entry = name === hidden ? undefined : settings.get(name);
      if (!entry) return outer.isBoolean?.(name) === true;
      return booleans.get(name, entry.place, () =>
        isBooleanSetting(entry.value, scopeWithout(name)),
      );
    },
    tensor: (name) => outer.tensor(name),
    names: () => [...settings.keys(), ...outer.names()],
    value(name) {
      const entry = name === hidden ? undefined : settings.get(name);
      if (!entry) return outer.value(name);
      return values.get(name, entry.place, () => {
        if (typeof entry.value !== 'string') return Number(entry.value ?? true);
        const inner = scopeWithout(name);
        const named = inner.value(entry.value);
        return typeof named === 'string' ? named : entry.place.numberOrText(entry.value, inner);
      });
    },
  });
  return scopeWithout();
}

/** The defines as the preprocessor gets them. */
export function definesOf(spec: KernelSpec, outer: Scope): Defines {
  const settings = new Map([...spec.entries('overrides'), ...spec.entries('defines')]);
  const scope = settingsScope(settings, outer);
  const texts = [...spec.entries('defines')].flatMap(
    ([name, { value, place }]): [string, string][] => {
      if (value === false) return [];
      if (value === true || value === null) return [[name, '']];
      if (typeof value === 'number') return [[name, place.spelling(value)]];
      return [[name, LITERAL.test(value) ? value : String(scope.value(name))]];
    },
  );
  const switchedOff = texts
    .filter(([name, text]) => text === 'false' || (text === '0' && scope.isBoolean?.(name)))
    .map(([name]) => name);
  return { defines: Object.fromEntries(texts), switchedOff };
}

function chooseEntry(spec: KernelSpec, { entries }: Reflection, file: string): EntryInfo {
  const wanted = spec.get('entry');
  const entry = entries.find(({ name }) => name === wanted?.value);
  if (entry) return entry;
  const names = entries.map(({ name }) => name);
  if (wanted && !wanted.inherited) {
    throw wanted.place.error({
      problem: `${fileName(file)} has no compute entry point "${wanted.value}"`,
      remedy: suggestName(wanted.value, names),
    });
  }
  if (entries.length === 1) return entries[0];
  throw spec.place.error({
    problem: `${fileName(file)} has ${entries.length === 0 ? 'no compute entry point' : `the entry points ${names.join(', ')}`}`,
    remedy: entries.length === 0 ? undefined : 'Choose one with "entry".',
  });
}

function overrideValues(
  spec: KernelSpec,
  { overrides }: Reflection,
  scope: Scope,
  offered: OfferedNames,
): Record<string, number> {
  const values: [string, number][] = [];
  for (const [name, entry] of spec.entries('overrides')) {
    const declared = overrides.find((override) => override.name === name);
    const remedy = (): string =>
      suggestName(
        name,
        overrides.map((override) => override.name),
      );
    const refusal = (): Error =>
      entry.place.error({ problem: `the shader has no override "${name}"`, remedy: remedy() });
    if (declared || !entry.inherited) offered.offer(entry, declared ? undefined : refusal);
    if (!declared) continue;
    const evaluated = scope.value(name);
    const value =
      typeof evaluated === 'number' ? evaluated : entry.place.number(entry.value, scope);
    // WebGPU would truncate it in silence.
    if (!declared.type.startsWith('f') && !Number.isInteger(value)) {
      throw entry.place.error({
        expected: `a whole number for ${declared.type}`,
        found: String(value),
      });
    }
    values.push([name, value]);
  }
  return Object.fromEntries(values);
}

export interface ResolvedKernel extends ReadShader {
  file: string;
  kernel: Kernel;
  entry: EntryInfo;
  /** The case's names, then the shader's own macros and override defaults. */
  scope: Scope;
}

export function resolveKernel(
  spec: KernelSpec,
  outer: Scope,
  shaders: Shaders,
  offered: OfferedNames,
): ResolvedKernel {
  const named = spec.get('shader');
  if (!named) throw spec.place.error({ problem: 'it needs a shader' });
  const path = (relative: string): string => shaders.host.resolve(named.place.file, '..', relative);
  const file = path(named.value);
  if (shaders.host.readText(file) === undefined)
    throw named.place.unavailable({ problem: `there is no file ${named.value}` });

  const given = settingsScope(
    new Map([...spec.entries('defines'), ...spec.entries('overrides')]),
    outer,
  );
  const defines = definesOf(spec, outer);
  const read = shaders.read(file, defines, spec.get('include')?.value.map(path) ?? []);
  const { shader, textKey, reflection } = read;
  const entry = chooseEntry(spec, reflection, file);
  const overrides = overrideValues(spec, reflection, given, offered);
  const idOf = (name: string): string =>
    String(reflection.overrides.find((override) => override.name === name)?.id ?? name);
  const kernel: Kernel = {
    shader,
    textKey,
    entry: entry.name,
    overrides,
    constants: Object.fromEntries(
      Object.entries(overrides).map(([name, value]) => [idOf(name), value]),
    ),
    overridesKey: reflection.overrides.length > 0 ? entry.overridesKey(overrides) : '',
    features: reflection.features,
    workgroupSize: reading(shader, () => entry.workgroupSize(overrides)),
  };
  const ownValue = (name: string): number | string | undefined =>
    Object.hasOwn(shader.macros, name)
      ? numberOrText(shader.macros[name].replace(/\b(\d+)[ui]\b/g, '$1'), outer)
      : reflection.overrides.find((override) => override.name === name)?.default;
  const scope = {
    ...innerScope(given, new Map()),
    value: (name: string) => given.value(name) ?? ownValue(name),
  };
  return { ...read, file, kernel, entry, scope };
}
