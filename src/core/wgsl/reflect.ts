import { typeToString, type FnElem, type GlobalVarElem, type OverrideElem } from 'wesl/core';
import { layoutOf, leavesOf, type TypeLayout } from './layout';
import { overridesInEffect } from './override-values';
import { attributeArguments, nameOf, parse, ParserLimit, type Program } from './parse';
import type { Shader } from './shader';
import { Reaches, type Use } from './uses';

export interface OverrideInfo {
  name: string;
  offset: number;
  id?: number;
  type: string;
  /** Whether the shader gives it no value, so that the case must. */
  required: boolean;
  /** With no other override set. Booleans are 0 and 1. */
  default?: number;
}

export type Size3 = [x: number, y: number, z: number];

export interface EntryInfo {
  name: string;
  offset: number;
  /** Takes overrides by name. Throws `ParserLimit` where a size has no value. */
  workgroupSize(overrides: Record<string, number>): Size3;
  /** Equal for two sets of overrides under which all that it may read has the same values. */
  overridesKey(overrides: Record<string, number>): string;
  /** The bindings that the entry point names, itself or through helpers. */
  uses: Record<string, Use>;
}

export interface BindingInfo {
  name: string;
  offset: number;
  group: number;
  binding: number;
  space: 'uniform' | 'storage' | 'handle';
  access: 'read' | 'read_write';
  type: TypeLayout;
}

export interface Reflection {
  /** The device features that the `enable` lines need. */
  features: string[];
  overrides: OverrideInfo[];
  /** Compute entry points alone. */
  entries: EntryInfo[];
  bindings: BindingInfo[];
}

/** An extension that is not here is left to the device, which names a misspelt one. */
export const FEATURES = new Map([
  ['f16', 'shader-f16'],
  ...[
    'subgroups',
    'subgroup_size_control',
    'clip_distances',
    'dual_source_blending',
    'primitive_index',
    'chromium_experimental_subgroup_matrix',
  ].map((extension) => [extension, extension.replaceAll('_', '-')] as const),
]);

function features(program: Program): string[] {
  const extensions = program
    .all('directive')
    .flatMap(({ directive }) => (directive.kind === 'enable' ? directive.extensions : []));
  return [...new Set(extensions.flatMap(({ name }) => FEATURES.get(name) ?? []))];
}

function overrideInfo(program: Program, defaults: Program, node: OverrideElem): OverrideInfo {
  return {
    name: nameOf(node),
    offset: node.name.start,
    id: program.attributeValues(node, 'id')?.[0],
    type: typeToString(program.typeOfDeclared(node)),
    required: !node.init,
    default: node.init && defaults.constant(node.init),
  };
}

export const isBinding = (node: GlobalVarElem): boolean =>
  attributeArguments(node, 'binding') !== undefined;

function bindingInfo(program: Program, node: GlobalVarElem): BindingInfo {
  const name = nameOf(node);
  const offset = node.name.start;
  const [space, access] = (node.template ?? []).map((word) => word.name);
  const group = program.attributeValues(node, 'group')?.at(0);
  const binding = program.attributeValues(node, 'binding')?.at(0);
  if (group === undefined || binding === undefined) {
    throw new ParserLimit(program.shader, offset, `${name} needs both @group and @binding`);
  }
  const type = layoutOf(program, program.typeOfDeclared(node));
  const isBuffer = space === 'uniform' || space === 'storage';
  if (isBuffer && leavesOf(type).some(({ kind }) => kind === 'opaque')) {
    const stray = program.unbound.find((use) => use.offset > offset && use.offset < node.end);
    const problem = stray ? `nothing defines ${stray.name}` : `the type of ${name} is unknown`;
    throw new ParserLimit(program.shader, stray?.offset ?? offset, problem);
  }
  return {
    name,
    offset,
    group,
    binding,
    space: isBuffer ? space : 'handle',
    access: access === 'read_write' ? access : 'read',
    type,
  };
}

/** `program` must have its overrides set. */
export function workgroupSizeOf(program: Program, entry: FnElem): Size3 {
  const sizes = program.attributeValues(entry, 'workgroup_size');
  if (!sizes) throw new ParserLimit(program.shader, entry.name.start, 'it has no @workgroup_size');
  const [x, y = 1, z = 1] = sizes;
  return [x, y, z];
}

/** Reflections are kept through many edits, and a tree takes forty times the room of its text. */
function heldWeakly(program: Program): () => Program {
  // Copies, since `parse` keeps a tree for as long as the shader that it was given.
  const shader = { ...program.shader };
  let held = new WeakRef(program);
  return () => {
    const tree = held.deref() ?? parse({ ...shader });
    held = new WeakRef(tree);
    return tree;
  };
}

function entryInfo(reaches: Reaches, entry: FnElem): EntryInfo {
  const tree = heldWeakly(reaches.program);
  const position = reaches.program.all('fn').indexOf(entry);
  const uses = [...reaches.of(entry).uses].flatMap(([node, use]) =>
    node.kind === 'gvar' && isBinding(node) ? [[nameOf(node), use] as const] : [],
  );
  const sizes = new Map<string, Size3>();
  const keys = new Map<string, string>();
  return {
    name: nameOf(entry),
    offset: entry.name.start,
    workgroupSize(overrides) {
      const key = JSON.stringify(overrides);
      const known = sizes.get(key);
      if (known) return known;
      const program = tree();
      const size = workgroupSizeOf(program.withOverrides(overrides), program.all('fn')[position]);
      sizes.set(key, size);
      return size;
    },
    overridesKey(overrides) {
      const given = JSON.stringify(overrides);
      const known = keys.get(given);
      if (known) return known;
      const program = tree();
      const key = JSON.stringify(
        overridesInEffect(program, program.all('fn')[position], overrides),
      );
      keys.set(given, key);
      return key;
    },
    uses: Object.fromEntries(uses),
  };
}

/** What a host must know to launch the shader. Throws `ParserLimit`. */
export function reflect(shader: Shader): Reflection {
  const program = parse(shader);
  const overrides = program.all('override');
  const defaults = overrides.length > 0 ? program.withOverrides({}) : program;
  const reaches = new Reaches(program);
  return {
    features: features(program),
    overrides: overrides.map((node) => overrideInfo(program, defaults, node)),
    entries: program
      .all('fn')
      .filter((fn) => attributeArguments(fn, 'compute'))
      .map((entry) => entryInfo(reaches, entry)),
    bindings: program
      .all('gvar')
      .filter(isBinding)
      .map((node) => bindingInfo(program, node)),
  };
}
