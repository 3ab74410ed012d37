import type { HasAttributes } from 'wesl/core';
import { attributeArguments, nameOf } from '../parse';
import type { Kernel } from './kernel';
import { typeText } from './place';
import type { Bookends } from './rewriter';

const NEEDED = { workgroup_id: 'vec3u', num_workgroups: 'vec3u', local_invocation_index: 'u32' };

const SUBGROUP_FACTS = Object.entries({
  $lane: 'subgroupExclusiveAdd(1u)',
  $lanes: 'subgroupAdd(1u)',
  $leader: 'subgroupMin($local)',
});

function builtinOf({ attributes = [] }: HasAttributes): string | undefined {
  return attributes
    .map(({ attribute }) => (attribute.kind === '@builtin' ? attribute.param.name : undefined))
    .find((name) => name !== undefined);
}

/** An entry point around the kernel's own, so that work after it survives an early `return`. */
export function entryPoint(
  { program, entry }: Kernel,
  main: string,
  added: string[],
  { begin = '', end = '' }: Bookends,
  usesSubgroup: boolean,
): string {
  const builtins = new Map<string | undefined, string>();
  const parameters = entry.params.map((parameter, index) => {
    const type = program.typeOfDeclared(parameter);
    const builtin = builtinOf(parameter);
    builtins.set(builtin, `$a${index}`);
    for (const member of (type.kind === 'struct' && type.structElem?.members) || []) {
      builtins.set(builtinOf(member), `$a${index}.${member.name.name}`);
    }
    return `${builtin ? `@builtin(${builtin}) ` : ''}$a${index}: ${typeText(type)}`;
  });
  const values = [...entry.params.map((_, index) => `$a${index}`), ...added];
  const [id, count, local] = Object.entries(NEEDED).map(([name, type]) => {
    if (!builtins.has(name)) parameters.push(`@builtin(${name}) $${name}: ${type}`);
    return builtins.get(name) ?? `$${name}`;
  });
  const sizes = ['workgroup_size', 'subgroup_size'].flatMap((name) => {
    const written = attributeArguments(entry, name)?.map((size) => program.textOf(size));
    return written ? [`@${name}(${written.join(', ')})`] : [];
  });
  const facts = usesSubgroup ? SUBGROUP_FACTS : [];
  return `${facts.map(([name]) => `var<private> ${name}: u32;`).join(' ')}
var<private> $group: u32;
var<private> $local: u32;
@compute ${sizes.join(' ')}
fn ${nameOf(entry)}(${parameters.join(', ')}) {
  $group = ${id}.x + ${count}.x * (${id}.y + ${count}.y * ${id}.z);
  $local = ${local};
  ${facts.map(([name, value]) => `${name} = ${value};`).join(' ')}
  ${begin}
  ${main}(${values.join(', ')});
  ${end}
}`;
}
