import {
  childElems,
  type AbstractElem,
  type DeclarationElem,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
} from 'wesl/core';
import { calleeOf, type Program } from './parse';

export interface Use {
  reads: boolean;
  writes: boolean;
}

const NEITHER: Use = { reads: false, writes: false };
const READ: Use = { reads: true, writes: false };
const WRITE: Use = { reads: false, writes: true };
const BOTH: Use = { reads: true, writes: true };

/** What built-ins do through a pointer. Any other, atomics among them, may do both. */
const POINTER_BUILTINS = new Map([
  ['arrayLength', NEITHER],
  ['atomicLoad', READ],
  ['workgroupUniformLoad', READ],
  ['subgroupMatrixLoad', READ],
  ['atomicStore', WRITE],
  ['subgroupMatrixStore', WRITE],
]);

export const builtinUse = (name: string): Use => POINTER_BUILTINS.get(name) ?? BOTH;

/** The expression one step nearer to the variable, in a chain such as `(*p).rows[i].x`. */
export function innerOf(expression: ExpressionElem): ExpressionElem | undefined {
  switch (expression.kind) {
    case 'component-expression':
    case 'component-member-expression':
      return expression.base;
    case 'parenthesized-expression':
      return expression.expression;
    case 'unary-expression':
      return '&*'.includes(expression.operator.value) ? expression.expression : undefined;
    default:
      return undefined;
  }
}

/** The variable or parameter that a chain leads to. WGSL binds each pointer once, so there is one. */
export function rootOf(program: Program, expression: ExpressionElem): DeclarationElem | undefined {
  const inner = innerOf(expression);
  if (inner) return rootOf(program, inner);
  if (expression.kind !== 'ref') return undefined;
  const declaration = program.declarationOf(expression.ident);
  const isAlias = declaration?.kind === 'let' && program.typeOf(expression).kind === 'ptr';
  return isAlias && declaration.init ? rootOf(program, declaration.init) : declaration;
}

export interface Reach {
  /** The function itself, and all that it calls. */
  functions: Set<FnElem>;
  /** Every declaration that these functions name, and what they do with its memory. */
  uses: Map<DeclarationElem, Use>;
}

/** Finds what functions reach and touch, through helpers and pointers. */
export class Reaches {
  readonly #known = new Map<FnElem, Reach>();

  constructor(readonly program: Program) {}

  of(fn: FnElem): Reach {
    let reach = this.#known.get(fn);
    if (!reach) {
      reach = { functions: new Set([fn]), uses: new Map() };
      // Stored first, so that recursion, which the device will reject, ends here.
      this.#known.set(fn, reach);
      this.#visit(fn.body, READ, reach);
    }
    return reach;
  }

  #note({ uses }: Reach, declaration: DeclarationElem, { reads, writes }: Use): void {
    const before = uses.get(declaration) ?? NEITHER;
    uses.set(declaration, { reads: reads || before.reads, writes: writes || before.writes });
  }

  #isPointer(expression: ExpressionElem): boolean {
    return this.program.typeOf(expression).kind === 'ptr';
  }

  /** `use` is what happens to the memory that `node` names, if it names any. */
  #visit(node: AbstractElem, use: Use, reach: Reach): void {
    switch (node.kind) {
      case 'ref': {
        const root = rootOf(this.program, node);
        return root && this.#note(reach, root, use);
      }
      case 'component-expression':
        this.#visit(node.access, READ, reach);
        return this.#visit(node.base, use, reach);
      case 'component-member-expression':
      case 'parenthesized-expression':
      case 'unary-expression':
        return this.#visit(childElems(node)[0], use, reach);
      case 'assign':
        if (node.lhs.kind !== 'phony') {
          this.#visit(node.lhs, node.op.value === '=' ? WRITE : BOTH, reach);
        }
        return this.#visit(node.rhs, this.#isPointer(node.rhs) ? NEITHER : READ, reach);
      case 'increment':
      case 'decrement':
        return this.#visit(node.target, BOTH, reach);
      case 'let':
        return (
          node.init && this.#visit(node.init, this.#isPointer(node.init) ? NEITHER : READ, reach)
        );
      case 'call-expression':
        return this.#visitCall(node, reach);
      default:
        for (const child of childElems(node)) this.#visit(child, READ, reach);
    }
  }

  #visitCall(call: FunctionCallExpression, reach: Reach): void {
    const name = calleeOf(call);
    const callee = this.program.declarationOf(name);
    const inner = callee?.kind === 'fn' ? this.of(callee) : undefined;
    for (const fn of inner?.functions ?? []) reach.functions.add(fn);
    for (const [declaration, use] of inner?.uses ?? []) {
      if (declaration.kind === 'gvar') this.#note(reach, declaration, use);
    }
    for (const [index, argument] of call.arguments.entries()) {
      const throughPointer =
        callee?.kind === 'fn'
          ? (inner?.uses.get(callee.params[index]) ?? NEITHER)
          : builtinUse(name.originalName);
      const byValue = name.originalName === 'textureStore' && index === 0 ? WRITE : READ;
      this.#visit(argument, this.#isPointer(argument) ? throughPointer : byValue, reach);
    }
  }
}
