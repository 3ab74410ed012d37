import { stdWgsl, visitAst, type AbstractElem } from 'wesl/core';
import { nameOf, parse } from '../parse';
import { splice, type Edit, type Shader } from '../shader';

const RENAMED = '_hidden0';

/** What a module's declaration is called in a rewritten text, and so to the host that launches it. */
export const rewrittenName = (name: string): string => (stdWgsl(name) ? name + RENAMED : name);

/** A declaration's name as its author wrote it. */
export const writtenName = (name: string): string => name.replace(RENAMED, '');

/** Values of overrides, by their names in a rewritten text. An id stays as it is. */
export const rewrittenOverrides = (values: Record<string, number>): Record<string, number> =>
  Object.fromEntries(Object.entries(values).map(([name, value]) => [rewrittenName(name), value]));

/** Added code calls built-ins, so a declaration that hides one, such as `max`, gets another name. */
export function withoutHiddenBuiltins(shader: Shader): Shader {
  const program = parse(shader);
  const hiding = new Set<unknown>(
    (['gvar', 'const', 'override', 'alias', 'struct', 'fn'] as const)
      .flatMap((kind) => program.all(kind))
      .filter((node) => stdWgsl(nameOf(node))),
  );
  if (hiding.size === 0) return shader;
  const edits = new Map<number, Edit>();
  const rename = (node: AbstractElem): void => {
    // The visit leaves out attributes, such as `@workgroup_size(max)`.
    for (const { attribute } of ('attributes' in node && node.attributes) || []) {
      const values = attribute.kind === '@attribute' ? attribute.params : undefined;
      for (const { expression } of values ?? []) visitAst(expression, rename);
    }
    if (node.kind !== 'ref' && node.kind !== 'decl') return;
    const target = node.kind === 'ref' ? program.declarationOf(node.ident) : node.ident.declElem;
    if (!hiding.has(target)) return;
    const { originalName } = node.ident;
    const { start } = node;
    edits.set(start, {
      start,
      end: start + originalName.length,
      text: rewrittenName(originalName),
    });
  };
  for (const declaration of program.declarations) visitAst(declaration, rename);
  return splice(shader, [...edits.values()]);
}
