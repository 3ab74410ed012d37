import {
  visitAst,
  type DeclarationElem,
  type ExpressionElem,
  type FunctionCallExpression,
} from 'wesl/core';
import { calleeOf, type Program } from '../parse';
import type { Kernel } from '../rewrite/kernel';
import { componentCount } from './components';
import { escapesIn } from './escapes';

export function isSelect(program: Program, node: FunctionCallExpression): boolean {
  if (node.arguments.length !== 3) return false;
  const name = calleeOf(node);
  return name.originalName === 'select' && !program.declarationOf(name);
}

/** The values that may end in an arm of `select`, and whose faults therefore wait for their use. */
export class Deferral {
  /** What gives a `let` or a parameter such a value: its initialiser, or an argument. */
  readonly values = new Set<ExpressionElem>();
  /** The expressions within arms and those values whose operands escape. */
  readonly escaping = new Set<ExpressionElem>();
  readonly #arguments = new Map<DeclarationElem, ExpressionElem[]>();
  readonly #followed = new Set<DeclarationElem>();

  constructor(readonly kernel: Kernel) {
    const { program, reach } = kernel;
    const arms: ExpressionElem[] = [];
    for (const fn of reach.functions) {
      visitAst(fn.body, (node) => {
        if (node.kind !== 'call-expression') return;
        if (isSelect(program, node)) arms.push(...node.arguments.slice(0, 2));
        const callee = program.declarationOf(calleeOf(node));
        if (callee?.kind !== 'fn') return;
        for (const [index, parameter] of callee.params.entries()) {
          const known = this.#arguments.get(parameter) ?? [];
          this.#arguments.set(parameter, [...known, node.arguments[index]]);
        }
      });
    }
    for (const arm of arms) this.#follow(arm);
  }

  /** Marks what escapes from a value. If a helper could not pass that on, none of it is discarded. */
  isolateEscapes(value: ExpressionElem): boolean {
    for (const part of escapesIn(this.kernel, value)) {
      if (componentCount(this.kernel.program.typeOf(part)) === 0) return false;
      this.escaping.add(part);
    }
    return true;
  }

  #follow(value: ExpressionElem): void {
    const { program } = this.kernel;
    visitAst(value, (node) => {
      const source = node.kind === 'ref' ? program.declarationOf(node.ident) : undefined;
      if ((source?.kind !== 'let' && source?.kind !== 'param') || this.#followed.has(source))
        return;
      this.#followed.add(source);
      if (componentCount(program.typeOfDeclared(source)) === 0) return;
      for (const given of source.kind === 'let'
        ? [source.init]
        : (this.#arguments.get(source) ?? [])) {
        if (!given || !this.isolateEscapes(given)) continue;
        this.values.add(given);
        this.#follow(given);
      }
    });
  }
}
