import type { DeclarationElem, ExpressionElem } from 'wesl/core';
import type { NodeOf } from '../parse';
import { rootOf } from '../uses';
import { bare, contains, descendants, isLoop, type Node, type Tree } from './tree';

/** `select(a, b, a < b)` and `if (a > m) { m = a; }` give the same on a tie, whichever side wins. */
export function picksExtreme(tree: Tree, comparison: NodeOf<'binary-expression'>): boolean {
  const { left, right } = comparison;
  const areSides = (a: ExpressionElem, b: ExpressionElem): boolean =>
    (tree.same(a, left) && tree.same(b, right)) || (tree.same(a, right) && tree.same(b, left));
  const user = tree.user(comparison);
  if (user?.kind === 'call-expression' && tree.builtinName(user) === 'select')
    return user.arguments.length === 3 && areSides(user.arguments[0], user.arguments[1]);
  if (user?.kind !== 'if' || user.else || user.body.body.length !== 1) return false;
  const [only] = user.body.body;
  return (
    only.kind === 'assign' &&
    only.op.value === '=' &&
    only.lhs.kind !== 'phony' &&
    areSides(only.lhs, only.rhs)
  );
}

function overwrites(tree: Tree, variable: DeclarationElem, node: Node | undefined): boolean {
  const mentions = (part: Node): boolean => tree.mentions(variable, part).length > 0;
  switch (node?.kind) {
    case 'block':
      return overwrites(tree, variable, node.body.find(mentions));
    case 'if':
      return (
        !mentions(node.condition) &&
        [node.body, node.else].every((branch) => overwrites(tree, variable, branch))
      );
    case 'assign':
      return node.op.value === '=' && node.lhs.kind === 'ref' && !mentions(node.rhs);
    default:
      return false;
  }
}

/** A value that nothing reads, or that is replaced first. A call in it may still have effects. */
export function isUnread(tree: Tree, node: NodeOf<'let' | 'var' | 'const'>): boolean {
  const hasEffects = descendants(node, 'call-expression').some((call) =>
    /^(atomic|$)/.test(tree.builtinName(call) ?? ''),
  );
  if (hasEffects) return false;
  return tree.mentions(node).length === 0 || overwrites(tree, node, tree.ancestors(node).at(0));
}

/** A tile or workgroup size: the kernel is meant to be right at other values too. */
export function isSize(tree: Tree, constant: NodeOf<'const'>): boolean {
  return tree.mentions(constant).some((mention) => {
    const ancestors = tree.ancestors(mention);
    const user = ancestors.find((node) => node.kind === 'const');
    const isInType = ancestors.some(({ kind }) => kind === 'type' || kind === 'attribute');
    return isInType || (user !== undefined && isSize(tree, user));
  });
}

function isZero(tree: Tree, expression: ExpressionElem): boolean {
  const node = bare(expression);
  if (node.kind === 'call-expression' && /^(vec|[fiu]\d\d$)/.test(tree.builtinName(node) ?? ''))
    return node.arguments.every((argument) => isZero(tree, argument));
  return tree.fixed(node) === 0;
}

function clearsFreshMemory(tree: Tree, store: Node, target: ExpressionElem): boolean {
  const variable = rootOf(tree.program, target);
  if ((variable?.kind !== 'var' && variable?.kind !== 'gvar') || variable.init) return false;
  const ancestors = tree.ancestors(store);
  const others = tree.mentions(variable).filter((mention) => !contains(store, mention));
  const fn = ancestors[ancestors.length - 1];
  if (variable.kind === 'gvar') {
    const isEntry = fn.kind === 'fn' && tree.mentions(fn).length === 0;
    if (!isEntry || variable.template?.[0].name === 'storage') return false;
  }
  const repeats = ancestors.filter((node) => isLoop(node) && !contains(node, variable));
  return others.every(
    (mention) =>
      contains(fn, mention) &&
      mention.start > store.start &&
      !repeats.some((loop) => contains(loop, mention)),
  );
}

/** WGSL's variables start as zero, so a statement that only clears a fresh one does nothing. */
export function onlyClears(tree: Tree, node: Node): boolean {
  switch (node.kind) {
    case 'assign':
      return (
        node.op.value === '=' &&
        node.lhs.kind !== 'phony' &&
        isZero(tree, node.rhs) &&
        clearsFreshMemory(tree, node, node.lhs)
      );
    case 'if':
    case 'for':
      return !('else' in node && node.else) && onlyClears(tree, node.body);
    case 'block':
      return node.body.length > 0 && node.body.every((inner) => onlyClears(tree, inner));
    default:
      return false;
  }
}

/** A `return` or `continue` that leads where control would go anyway. */
export function leadsNowhere(tree: Tree, jump: NodeOf<'return' | 'continue' | 'break'>): boolean {
  let inner: Node = jump;
  for (const outer of tree.ancestors(jump)) {
    if (outer.kind === 'fn') return jump.kind === 'return';
    if (isLoop(outer)) return jump.kind === 'continue';
    if (outer.kind === 'switch' && jump.kind === 'break') return true;
    if (outer.kind === 'block' && outer.body.at(-1) !== inner) return false;
    inner = outer;
  }
  return false;
}
