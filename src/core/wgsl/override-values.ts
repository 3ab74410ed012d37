import type { FnElem, OverrideElem } from 'wesl/core';
import { WORD } from './macros';
import { nameOf, type Program } from './parse';

const NAMED = ['fn', 'gvar', 'const', 'override'] as const;

/** It goes by words, so a local that hides an override counts as a use. */
function reachedOverrides(program: Program, entry: FnElem): OverrideElem[] {
  const declarations = new Map(
    NAMED.flatMap((kind) => program.all(kind)).map((node) => [nameOf(node), node]),
  );
  const aliases = program.all('alias').flatMap((node) => program.textOf(node).match(WORD) ?? []);
  const reached = new Set([nameOf(entry), ...aliases]);
  for (const name of reached) {
    const node = declarations.get(name);
    if (!node) continue;
    const text = [node, ...(node.attributes ?? [])].map((part) => program.textOf(part)).join(' ');
    for (const word of text.match(WORD) ?? []) reached.add(word);
  }
  return program.all('override').filter((node) => reached.has(nameOf(node)));
}

/** The value of each override that the entry point may read, whether it is set or a default. */
export function overridesInEffect(
  program: Program,
  entry: FnElem,
  given: Record<string, number>,
): Record<string, number | undefined> {
  const settled = program.withOverrides(given);
  return Object.fromEntries(
    reachedOverrides(program, entry).map((node) => {
      const name = nameOf(node);
      const value = Object.hasOwn(given, name)
        ? given[name]
        : node.init && settled.constant(node.init);
      const type = program.typeOfDeclared(node);
      const isSingle = type.kind === 'scalar' && type.scalar === 'f32';
      return [name, isSingle && value !== undefined ? Math.fround(value) : value];
    }),
  );
}
