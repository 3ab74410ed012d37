import {
  vecType,
  visitAst,
  type DeclarationElem,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
  type Type,
} from 'wesl/core';
import { calleeOf, type NodeOf } from '../parse';
import { localName, type Parent } from '../rewrite/expressions';
import { typeTag, typeText } from '../rewrite/place';
import { Rewriter } from '../rewrite/rewriter';
import { armParts, type ArmPart } from './arm-parts';
import { escapesIn } from './escapes';

/** The rank of no fault. */
export const NONE = '0xffffffffu';

const TAKE = '$swap($CLEAN)';

const isScalarOrVector = ({ kind }: Type): boolean => kind === 'scalar' || kind === 'vector';

function partType(whole: Type, size: number): Type {
  if (whole.kind !== 'vector') return whole;
  return size === 1 ? whole.elem : vecType(size as 2 | 3, whole.elem);
}

const joined = (parts: string[], type: Type): string =>
  parts.length > 1 ? `${typeText(type)}(${parts.join(', ')})` : parts[0];

/**
 * Keeps each invocation's lowest-ranked fault in `$pending`, and forgets the faults of a value that
 * `select` discards. That holds for what an arm computes or calls, and for `let`s that feed it.
 * The fault of a value that escapes on the way moves to `$firm`, where nothing forgets it.
 */
export abstract class DiscardingRewriter extends Rewriter {
  /** The expressions within arms and deferred `let`s whose operands escape. */
  readonly #escaping = new Set<ExpressionElem>();
  /** `let`s whose fault counts only once their value is used. */
  readonly #deferred = this.#findDeferred();
  /** Grows with each check that is printed, which shows whether an expression can fault. */
  protected pendingChecks = 0;
  readonly #faulting = new Set<DeclarationElem>();
  readonly #faultingFunctions = new Set<FnElem>();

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
var<private> $firm = $CLEAN;
fn $merge(a: $Fault, b: $Fault) -> $Fault {
  var merged = a;
  if (b.rank < a.rank) { merged = b; }
  merged.top = max(a.top, b.top);
  return merged;
}
fn $swap(next: $Fault) -> $Fault { let held = $pending; $pending = next; return held; }`;
  }

  #isSelect(node: FunctionCallExpression): boolean {
    if (node.arguments.length !== 3) return false;
    const name = calleeOf(node);
    return name.originalName === 'select' && !this.program.declarationOf(name);
  }

  /** Marks what escapes from a value. If a helper could not pass that on, none of it is discarded. */
  #isolateEscapes(value: ExpressionElem): boolean {
    const parts = escapesIn(this.kernel, value);
    for (const part of parts) {
      if (!isScalarOrVector(this.program.typeOf(part))) return false;
      this.#escaping.add(part);
    }
    return true;
  }

  #findDeferred(): Set<DeclarationElem> {
    const deferred = new Set<DeclarationElem>();
    const follow = (arm: ExpressionElem): void => {
      visitAst(arm, (node) => {
        const source = node.kind === 'ref' ? this.program.declarationOf(node.ident) : undefined;
        if (source?.kind !== 'let' || !source.init || deferred.has(source)) return;
        if (!isScalarOrVector(this.program.typeOfDeclared(source))) return;
        if (!this.#isolateEscapes(source.init)) return;
        deferred.add(source);
        follow(source.init);
      });
    };
    for (const fn of this.kernel.reach.functions) {
      visitAst(fn.body, (node) => {
        if (node.kind === 'call-expression' && this.#isSelect(node))
          node.arguments.slice(0, 2).forEach(follow);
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
    return `let ${name}_outer = ${TAKE}; ${text} let ${name}_fault = $swap(${name}_outer);`;
  }

  protected override expression(node: ExpressionElem, parent?: Parent): string {
    const text = super.expression(node, parent);
    if (!this.#escaping.has(node)) return text;
    const type = this.program.typeOf(node);
    const name = `$escape_${typeTag(type)}`;
    this.helper(
      name,
      () => `fn ${name}(outer: $Fault, value: ${typeText(type)}) -> ${typeText(type)} {
  $firm = $merge($firm, $swap(outer));
  return value;
}`,
    );
    return `${name}(${TAKE}, ${text})`;
  }

  /** A function is printed at its first call only, but can fault at each. */
  protected override callFunction(node: FunctionCallExpression, callee: FnElem): string {
    if (this.#faultingFunctions.has(callee)) this.pendingChecks++;
    return super.callFunction(node, callee);
  }

  protected override functionBody(fn: FnElem): string {
    const before = this.pendingChecks;
    const text = super.functionBody(fn);
    if (this.pendingChecks > before) this.#faultingFunctions.add(fn);
    return text;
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
    if (!this.#isSelect(node)) return super.callBuiltin(node, name);
    const [onFalse, onTrue, condition] = node.arguments;
    const [type, conditionType] = [node, condition].map((part) => this.program.typeOf(part));
    const discards =
      [type, conditionType].every(isScalarOrVector) &&
      [onFalse, onTrue].every((arm) => this.#isolateEscapes(arm));
    if (!discards) return super.callBuiltin(node, name);

    const components = conditionType.kind === 'vector' ? 'xyzw'.slice(0, conditionType.size) : '';
    const arms = [onFalse, onTrue].map((arm) =>
      components && !this.isConstant(arm)
        ? armParts(this.program, arm, components)
        : [{ node: arm, components }],
    );
    const before = this.pendingChecks;
    const values = arms.map((parts) => parts.map((part) => this.expression(part.node, node)));
    const armsCanFault = this.pendingChecks > before;
    const test = this.expression(condition, node);
    if (!armsCanFault) return `select(${values.map((it) => joined(it, type)).join(', ')}, ${test})`;
    const taken = values.flat().map((value) => `${value}, ${TAKE}`);
    return `${this.#select(type, conditionType, arms)}(${TAKE}, ${taken.join(', ')}, ${test})`;
  }

  /** A `select` that takes each part of each arm with its fault, and keeps the faults of those it picks. */
  #select(type: Type, conditionType: Type, arms: ArmPart[][]): string {
    const shapes = arms.map((parts) => parts.map(({ components }) => components.length).join(''));
    const name = `$select_${typeTag(type)}_${typeTag(conditionType)}_${shapes.join('_')}`;
    const named = arms.map((parts, side) =>
      parts.map(({ components }, index) => {
        const swizzle = parts.length > 1 ? `.${components}` : '';
        const own = swizzle ? partType(type, components.length) : type;
        const picked = `${side === 0 ? '!' : ''}condition${swizzle}`;
        const partly = components.length > 1 ? this.survivesIn(`result${swizzle}`, own) : 'false';
        const value = `part${side}${index}`;
        return {
          value,
          parameters: `${value}: ${typeText(own)}, ${value}Fault: $Fault`,
          keep: `if (all(${picked}) | (any(${picked}) & ${partly})) { fault = $merge(fault, ${value}Fault); }`,
        };
      }),
    );
    const parts = named.flat();
    const values = named.map((arm) =>
      joined(
        arm.map(({ value }) => value),
        type,
      ),
    );
    return this.helper(
      name,
      () => `fn ${name}(outer: $Fault, ${parts.map(({ parameters }) => parameters).join(', ')},
    condition: ${typeText(conditionType)}) -> ${typeText(type)} {
  let result = select(${values.join(', ')}, condition);
  var fault = $merge(outer, $pending);
  ${parts.map(({ keep }) => keep).join('\n  ')}
  $pending = fault;
  return result;
}`,
    );
  }
}
