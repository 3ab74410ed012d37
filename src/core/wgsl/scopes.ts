import { childElems, type AbstractElem, type DeclIdent, type LinkBindings } from 'wesl/core';

type Scope = Map<string, DeclIdent>;

function declaredBy(node: AbstractElem): DeclIdent | undefined {
  if (!('name' in node) || typeof node.name === 'string') return undefined;
  if (node.name.kind === 'typeDecl') return node.name.decl.ident;
  return node.name.kind === 'decl' && 'ident' in node.name ? node.name.ident : undefined;
}

/**
 * In WGSL a local comes into scope after its declaration, so `let x = x` reads the outer `x`. wesl
 * binds it to itself, which would hide a use of a binding. This binds every name in a function anew.
 */
export function rebindLocals(
  declarations: readonly AbstractElem[],
  { refersTo }: LinkBindings,
): void {
  const scopes: Scope[] = [new Map<string, DeclIdent>()];

  function declare(node: AbstractElem): void {
    const ident = declaredBy(node);
    if (ident) scopes[scopes.length - 1].set(ident.originalName, ident);
  }

  function visit(node: AbstractElem): void {
    if (node.kind === 'ref') {
      const name = node.ident.originalName;
      refersTo.set(node.ident, scopes.findLast((scope) => scope.has(name))?.get(name) ?? 'std');
      return;
    }
    const opensScope = node.kind === 'fn' || node.kind === 'block' || node.kind === 'for';
    if (opensScope) scopes.push(new Map());
    for (const child of childElems(node)) {
      if (node.kind === 'fn' && child === node.body) node.params.forEach(declare);
      visit(child);
    }
    if (opensScope) scopes.pop();
    if (node.kind === 'let' || node.kind === 'var' || node.kind === 'const') declare(node);
  }

  declarations.forEach(declare);
  declarations.filter(({ kind }) => kind === 'fn').forEach(visit);
}
