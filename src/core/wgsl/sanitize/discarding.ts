import {
  childElems,
  visitAst,
  type AbstractElem,
  type DeclarationElem,
  type ExpressionElem,
  type FunctionCallExpression,
  type Type,
} from 'wesl/core';
import { calleeOf, type NodeOf } from '../parse';
import { localName, type Parent } from '../rewrite/expressions';
import { typeTag, typeText } from '../rewrite/place';
import { Rewriter } from '../rewrite/rewriter';
import { builtinUse } from '../uses';

/** The rank of no fault. */
export const NONE = '0xffffffffu';

const isScalarOrVector = ({ kind }: Type): boolean => kind === 'scalar' || kind === 'vector';

/**
 * Keeps each invocation's lowest-ranked fault in `$pending`, and forgets the faults of a value that
 * `select` discards. That holds for what an arm computes or calls, and for `let`s that feed it.
 */
export abstract class DiscardingRewriter extends Rewriter {
  /** `let`s whose fault counts only once their value is used. */
  readonly #deferred = this.#findDeferred();
  /** Grows with each check that is printed, which shows whether an expression can fault. */
  protected pendingChecks = 0;
  readonly #faulting = new Set<DeclarationElem>();

  /** WGSL for whether a fault still matters, when only some components of its arm were kept. */
  protected survivesIn(_result: string, _type: Type): string {
    return 'true';
  }

  protected faultDeclarations(dataWords: number): string {
    return `
alias $Data = array<u32, ${dataWords}>;
struct $Fault { rank: u32, top: u32, data: $Data }
const $CLEAN = $Fault(${NONE}, 0u, $Data());
var<private> $pending = $CLEAN;
fn $merge(a: $Fault, b: $Fault) -> $Fault {
  var merged = a;
  if (b.rank < a.rank) { merged = b; }
  merged.top = max(a.top, b.top);
  return merged;
}
fn $swap(next: $Fault) -> $Fault { let held = $pending; $pending = next; return held; }`;
  }

  #isSelect(node: AbstractElem): node is FunctionCallExpression {
    if (node.kind !== 'call-expression' || node.arguments.length !== 3) return false;
    const name = calleeOf(node);
    return name.originalName === 'select' && !this.program.declarationOf(name);
  }

  /** A value that was stored on the way is not discarded with the result. */
  #storesAnything(node: AbstractElem): boolean {
    if (node.kind === 'call-expression') {
      const name = calleeOf(node);
      const callee = this.program.declarationOf(name);
      const stores =
        callee?.kind === 'fn'
          ? [...this.kernel.reaches.of(callee).uses].some(
              ([{ kind }, { writes }]) => writes && kind !== 'var',
            )
          : node.arguments.some((value) => this.isPointer(value)) &&
            builtinUse(name.originalName).writes;
      if (stores) return true;
    }
    return childElems(node).some((child) => this.#storesAnything(child));
  }

  #findDeferred(): Set<DeclarationElem> {
    const deferred = new Set<DeclarationElem>();
    const follow = (arm: ExpressionElem): void => {
      visitAst(arm, (node) => {
        const source = node.kind === 'ref' ? this.program.declarationOf(node.ident) : undefined;
        if (source?.kind !== 'let' || !source.init || deferred.has(source)) return;
        if (!isScalarOrVector(this.program.typeOfDeclared(source))) return;
        if (this.#storesAnything(source.init)) return;
        deferred.add(source);
        follow(source.init);
      });
    };
    for (const fn of this.kernel.reach.functions) {
      visitAst(fn.body, (node) => {
        if (this.#isSelect(node)) node.arguments.slice(0, 2).forEach(follow);
      });
    }
    return deferred;
  }

  protected override declare(node: NodeOf<'var' | 'let' | 'const'>): string {
    const before = this.pendingChecks;
    const text = super.declare(node);
    if (!this.#deferred.has(node) || this.pendingChecks === before) {
      this.#faulting.delete(node);
      return text;
    }
    this.#faulting.add(node);
    const name = localName(node);
    return `let ${name}_outer = $swap($CLEAN); ${text} let ${name}_fault = $swap(${name}_outer);`;
  }

  /** A deferred `let` that is indexed or swizzled is used just the same. */
  protected override compute(node: ExpressionElem, parent?: Parent): string {
    const text = super.compute(node, parent);
    let start = node;
    while ('base' in start || (start !== node && start.kind === 'parenthesized-expression')) {
      start = 'base' in start ? start.base : start.expression;
    }
    const source = start.kind === 'ref' ? this.program.declarationOf(start.ident) : undefined;
    if (source?.kind !== 'let' || !this.#faulting.has(source)) return text;
    this.pendingChecks++;
    const type = this.program.typeOf(node);
    const name = `$use_${typeTag(type)}`;
    this.helper(
      name,
      () => `fn ${name}(value: ${typeText(type)}, fault: $Fault) -> ${typeText(type)} {
  $pending = $merge($pending, fault);
  return value;
}`,
    );
    return `${name}(${text}, ${localName(source)}_fault)`;
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    if (!this.#isSelect(node) || this.#storesAnything(node)) return super.callBuiltin(node, name);
    const before = this.pendingChecks;
    const [onFalse, onTrue] = node.arguments.slice(0, 2).map((arm) => this.expression(arm, node));
    const armsCanFault = this.pendingChecks > before;
    const condition = this.expression(node.arguments[2], node);
    const types = [node, node.arguments[2]].map((part) => this.program.typeOf(part));
    if (!armsCanFault || !types.every(isScalarOrVector)) {
      return `select(${onFalse}, ${onTrue}, ${condition})`;
    }
    const take = '$swap($CLEAN)';
    return `${this.#select(types[0], types[1])}(${take}, ${onFalse}, ${take}, ${onTrue}, ${take}, ${condition})`;
  }

  #select(type: Type, conditionType: Type): string {
    const name = `$select_${typeTag(type)}_${typeTag(conditionType)}`;
    const value = typeText(type);
    const partly = conditionType.kind === 'vector' ? this.survivesIn('result', type) : 'false';
    return this.helper(
      name,
      () => `fn ${name}(outer: $Fault, onFalse: ${value}, falseFault: $Fault, onTrue: ${value},
    trueFault: $Fault, condition: ${typeText(conditionType)}) -> ${value} {
  let result = select(onFalse, onTrue, condition);
  var fault = $merge(outer, $pending);
  if (!any(condition) | (!all(condition) & ${partly})) { fault = $merge(fault, falseFault); }
  if (all(condition) | (any(condition) & ${partly})) { fault = $merge(fault, trueFault); }
  $pending = fault;
  return result;
}`,
    );
  }
}
