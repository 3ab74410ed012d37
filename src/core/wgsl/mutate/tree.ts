import {
  childElems,
  visitAst,
  type AbstractElem,
  type DeclarationElem,
  type ExpressionElem,
  type ScalarKind,
} from 'wesl/core';
import { calleeOf, type NodeOf, type Program } from '../parse';
import { writtenExactly } from '../shader';

export type Node = Exclude<AbstractElem, { kind: 'synthetic' }>;

export const childrenOf = (node: Node): readonly Node[] => childElems(node) as readonly Node[];

export const bare = (node: ExpressionElem): ExpressionElem =>
  node.kind === 'parenthesized-expression' ? bare(node.expression) : node;

export const isLoop = (node: Node): node is NodeOf<'for' | 'while' | 'loop'> =>
  node.kind === 'for' || node.kind === 'while' || node.kind === 'loop';

export const contains = (outer: Node, inner: Node): boolean =>
  outer.start <= inner.start && inner.end <= outer.end;

export function descendants<Kind extends Node['kind']>(root: Node, kind: Kind): NodeOf<Kind>[] {
  const found: AbstractElem[] = [];
  visitAst(root, (node) => {
    if (node.kind === kind) found.push(node);
  });
  return found as NodeOf<Kind>[];
}

/** A program, with the questions that go upwards and sideways in its tree. */
export class Tree {
  readonly #parents = new Map<Node, Node>();
  readonly #mentions = new Map<DeclarationElem, NodeOf<'ref'>[]>();

  constructor(readonly program: Program) {
    const visit = (node: Node): void => {
      const target = node.kind === 'ref' && program.declarationOf(node.ident);
      if (target) this.#mentions.set(target, [...this.mentions(target), node]);
      for (const child of childrenOf(node)) {
        this.#parents.set(child, node);
        visit(child);
      }
    };
    (program.declarations as Node[]).forEach(visit);
  }

  /** Nearest first. */
  ancestors(node: Node): Node[] {
    const parent = this.#parents.get(node);
    return parent ? [parent, ...this.ancestors(parent)] : [];
  }

  /** The parent, looking through parentheses. */
  user(node: Node): Node | undefined {
    return this.ancestors(node).find(({ kind }) => kind !== 'parenthesized-expression');
  }

  /** In the order of the text. */
  mentions(declaration: DeclarationElem, within?: Node): NodeOf<'ref'>[] {
    const all = this.#mentions.get(declaration) ?? [];
    return within ? all.filter((mention) => contains(within, mention)) : all;
  }

  declarationOf(node: ExpressionElem): DeclarationElem | undefined {
    const inner = bare(node);
    return inner.kind === 'ref' ? this.program.declarationOf(inner.ident) : undefined;
  }

  builtinName(node: Node | undefined): string | undefined {
    if (node?.kind !== 'call-expression') return undefined;
    const name = calleeOf(node);
    return this.program.declarationOf(name) ? undefined : name.originalName;
  }

  /** Of a scalar or a vector. */
  scalarOf(node: ExpressionElem): ScalarKind | undefined {
    const type = this.program.typeOf(node);
    if (type.kind === 'vector') return type.elem.scalar;
    return type.kind === 'scalar' ? type.scalar : undefined;
  }

  isFloat(node: ExpressionElem): boolean {
    return /^f|float$/.test(this.scalarOf(node) ?? '');
  }

  same(a: ExpressionElem, b: ExpressionElem): boolean {
    const text = (node: ExpressionElem): string =>
      this.program.textOf(bare(node)).replace(/\s+/g, '');
    return text(a) === text(b);
  }

  /**
   * The value of a constant that no define can change. A fault that only this case's defines hide
   * is a hole in the case, and so must not count as equivalent.
   */
  fixed(node: ExpressionElem): number | undefined {
    return this.#isSpelledOut(node) ? this.program.constant(node) : undefined;
  }

  isFromMacro(node: Node): boolean {
    const written = writtenExactly(this.program.shader, node);
    return written?.source.text.slice(written.start, written.end) !== this.program.textOf(node);
  }

  #isSpelledOut(node: Node): boolean {
    return (
      !this.isFromMacro(node) &&
      descendants(node, 'ref').every((ref) => {
        const declaration = this.declarationOf(ref);
        if (declaration?.kind !== 'const') return !declaration || declaration.kind === 'alias';
        return declaration.init !== undefined && this.#isSpelledOut(declaration.init);
      })
    );
  }
}
