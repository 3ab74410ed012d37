import {
  type DeclarationElem,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
  type Type,
} from 'wesl/core';
import type { NodeOf } from '../parse';
import { localName, type Parent } from '../rewrite/expressions';
import { componentIndex, typeTag, typeText } from '../rewrite/place';
import { Rewriter, type Argument } from '../rewrite/rewriter';
import {
  componentCount,
  componentOperands,
  componentsRead,
  eachComponent,
  swizzleOf,
  union,
  type Mask,
} from './components';
import { Deferral, isSelect } from './deferral';

/** The rank of no fault. */
export const NONE = '0xffffffffu';

/** Where an expression leaves the fault of each component, until they are collected just after it. */
export const COMPONENT_FAULTS = ['$fault_x', '$fault_y', '$fault_z', '$fault_w'];

const TAKE = '$swap($CLEAN)';

/** The faults of a value that are set aside: WGSL for each, and the components that it spoils. */
type Held = Map<string, Mask>;

/** How an expression that is about to be printed goes into a value whose faults are set aside. */
interface Route {
  type: Type;
  /** For each of its components, those of the value that depend on it. */
  masks: Mask[];
  /** What the faults spoil that it leaves in `$pending`. Unset for the value itself. */
  enclosing?: Mask;
  held: Held;
}

const merged = (faults: string[]): string => faults.reduce((a, b) => `$merge(${a}, ${b})`);

/** One fault for each set of components. */
function byMask(held: Held): { mask: Mask; fault: string }[] {
  return [...new Set(held.values())].map((mask) => ({
    mask,
    fault: merged([...held.keys()].filter((fault) => held.get(fault) === mask)),
  }));
}

/**
 * Keeps each invocation's lowest-ranked fault in `$pending`, and forgets the faults of a value that
 * `select` discards. That holds for what an arm computes or calls, and for the `let`s and arguments
 * that feed it: their faults are set aside by component, and come back wherever that one is used.
 * The fault of a value that escapes on the way moves to `$firm`, where nothing forgets it.
 */
export abstract class DiscardingRewriter extends Rewriter {
  readonly #deferral = new Deferral(this.kernel);
  /** Grows with each check that is printed, which shows whether an expression can fault. */
  protected pendingChecks = 0;
  readonly #routes = new Map<ExpressionElem, Route>();
  /** For the `let`s and parameters of the functions that are being printed. */
  readonly #held = new Map<DeclarationElem, Held>();
  readonly #faultingFunctions = new Set<FnElem>();
  /** The nodes that are being printed, and that use `COMPONENT_FAULTS`. */
  protected readonly uncollected = new Set<ExpressionElem>();

  /** A subclass declares the type `$Fault`, its value `$CLEAN`, and `$merge` of two. */
  protected faultDeclarations(): string {
    return `
var<private> $pending = $CLEAN;
var<private> $firm = $CLEAN;
${COMPONENT_FAULTS.map((fault) => `var<private> ${fault} = $CLEAN;`).join(' ')}
fn $swap(next: $Fault) -> $Fault { let held = $pending; $pending = next; return held; }`;
  }

  /** The next printing of the node sets its faults aside, and enters them in the result. */
  #setAside(node: ExpressionElem, type: Type, masks = eachComponent(type)): Held {
    const held: Held = new Map();
    this.#routes.set(node, { type, masks, held });
    return held;
  }

  protected override declare(node: NodeOf<'var' | 'let' | 'const'>): string {
    if (node.init && this.#deferral.values.has(node.init))
      this.#held.set(node, this.#setAside(node.init, this.program.typeOfDeclared(node)));
    return super.declare(node);
  }

  protected override argument(
    node: ExpressionElem,
    call: FunctionCallExpression,
    parameter: NodeOf<'param'>,
  ): Argument {
    if (!this.#deferral.values.has(node)) return super.argument(node, call, parameter);
    const held = this.#setAside(node, this.program.typeOfDeclared(parameter));
    const value = this.expression(node, call);
    const faults = byMask(held).map((it) => ({
      ...it,
      name: `${localName(parameter)}_fault_${swizzleOf(it.mask)}`,
    }));
    return {
      value,
      companions: faults.map(({ name, fault }) => ({ parameter: `${name}: $Fault`, value: fault })),
      bind: () => this.#held.set(parameter, new Map(faults.map(({ name, mask }) => [name, mask]))),
    };
  }

  protected override expression(node: ExpressionElem, parent?: Parent): string {
    const route = this.#routes.get(node);
    if (this.isConstant(node)) return super.expression(node, parent);
    if (route) this.#routeOperands(node, route);
    const before = this.pendingChecks;
    const computed = this.#collected(node, super.expression(node, parent), route);
    this.#routes.delete(node);
    const text = this.#escaped(node, this.#used(node, computed, route));
    if (!route || this.pendingChecks === before || union(route.masks) === route.enclosing)
      return text;
    this.pendingChecks = before;
    const slot = this.#slot(route.held, union(route.masks));
    const keep = `${slot} = $swap(outer);`;
    return `${this.#passing(`${slot}_keep`, route.type, 'outer: $Fault, value: T', keep)}(${TAKE}, ${text})`;
  }

  /** Without recursion, nothing reaches a place again while its value is in scope. */
  #slot(held: Held, mask: Mask): string {
    const slot = this.uniqueName('aside');
    held.set(slot, mask);
    return this.helper(slot, () => `var<private> ${slot} = $CLEAN;`);
  }

  /** Moves the faults of single components to their route, or else to `$pending`. */
  #collected(node: ExpressionElem, text: string, route?: Route): string {
    if (!this.uncollected.delete(node)) return text;
    const faults = COMPONENT_FAULTS.slice(0, componentCount(this.program.typeOf(node)));
    const moves = faults.map((fault, index) => {
      const move = route
        ? `${this.#slot(route.held, route.masks[index])} = ${fault};`
        : `$pending = $merge($pending, ${fault});`;
      return `${move} ${fault} = $CLEAN;`;
    });
    const name = this.uniqueName('collect');
    return `${this.#passing(name, this.program.typeOf(node), 'value: T', moves.join(' '))}(${text})`;
  }

  /** Whether the components of a node that is being printed may be discarded one by one. */
  protected isSplit(node: ExpressionElem): boolean {
    return new Set(this.#routes.get(node)?.masks).size > 1;
  }

  #routeOperands(node: ExpressionElem, { masks, held }: Route): void {
    if (this.#deferral.escaping.has(node)) return;
    for (const { node: operand, first, count } of componentOperands(this.program, node)) {
      this.#routes.set(operand, {
        type: this.program.typeOf(operand),
        masks: masks.slice(first, first + count),
        enclosing: union(masks),
        held,
      });
    }
  }

  /** A function that runs the statement and returns `value`. In `parameters`, T is its type. */
  #passing(name: string, type: Type, parameters: string, statement: string): string {
    const typed = parameters.replace(/\bT\b/, typeText(type));
    return this.helper(
      name,
      () => `fn ${name}(${typed}) -> ${typeText(type)} { ${statement} return value; }`,
    );
  }

  #escaped(node: ExpressionElem, text: string): string {
    if (!this.#deferral.escaping.has(node)) return text;
    const type = this.program.typeOf(node);
    const keep = '$firm = $merge($firm, $swap(outer));';
    const name = this.#passing(`$escape_${typeTag(type)}`, type, 'outer: $Fault, value: T', keep);
    return `${name}(${TAKE}, ${text})`;
  }

  /** Brings back the faults of the components that are read of a `let` or a parameter. */
  #used(node: ExpressionElem, text: string, route?: Route): string {
    const { name, masks: read } = componentsRead(this.program, node);
    const source = name.kind === 'ref' ? this.program.declarationOf(name.ident) : undefined;
    const masks = route?.masks ?? read.map(() => 1);
    const faults: string[] = [];
    for (const [fault, spoiled] of (source && this.#held.get(source)) ?? []) {
      const reached = union(masks.filter((_, index) => read[index] & spoiled));
      if (reached === union(masks)) faults.push(fault);
      else if (reached !== 0) route?.held.set(fault, reached | (route.held.get(fault) ?? 0));
    }
    if (faults.length === 0) return text;
    this.pendingChecks++;
    const type = this.program.typeOf(node);
    const keep = '$pending = $merge($pending, fault);';
    const use = this.#passing(`$use_${typeTag(type)}`, type, 'value: T, fault: $Fault', keep);
    return `${use}(${text}, ${merged(faults)})`;
  }

  /** A function is printed at its first call only, but can fault at each. */
  protected override callFunction(node: FunctionCallExpression, callee: FnElem): string {
    const text = super.callFunction(node, callee);
    if (this.#faultingFunctions.has(callee)) this.pendingChecks++;
    return text;
  }

  protected override functionBody(fn: FnElem): string {
    const before = this.pendingChecks;
    const text = super.functionBody(fn);
    if (this.pendingChecks > before) this.#faultingFunctions.add(fn);
    for (const parameter of fn.params) this.#held.delete(parameter);
    return text;
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    if (!isSelect(this.program, node)) return super.callBuiltin(node, name);
    const [onFalse, onTrue, condition] = node.arguments;
    const [type, conditionType] = [node, condition].map((part) => this.program.typeOf(part));
    const discards =
      [type, conditionType].every((it) => componentCount(it) > 0) &&
      [onFalse, onTrue].every((arm) => this.#deferral.isolateEscapes(arm));
    if (!discards) return super.callBuiltin(node, name);

    // Each component goes by that of the condition, or all by a scalar one.
    const isSplit = this.isSplit(node);
    const masks = eachComponent(type).map((mask) =>
      isSplit || conditionType.kind === 'vector' ? mask : 1,
    );
    const held = [onFalse, onTrue].map((arm) => this.#setAside(arm, type, masks));
    const values = node.arguments.map((argument) => this.expression(argument, node));
    const arms = held.map(byMask);
    const faults = arms.flat().map(({ fault }) => fault);
    if (faults.length === 0) return `select(${values.join(', ')})`;
    this.pendingChecks++;
    if (isSplit) this.uncollected.add(node);
    const spoiled = arms.map((arm) => arm.map(({ mask }) => mask));
    return `${this.#select(type, conditionType, spoiled, isSplit)}(${[...values, ...faults].join(', ')})`;
  }

  /** A `select` that also takes the faults of each arm, and keeps those of the components it picks. */
  #select(type: Type, conditionType: Type, arms: Mask[][], isSplit: boolean): string {
    const shapes = arms.map((masks) => masks.map((mask) => mask.toString(16)).join(''));
    const name = `$${isSplit ? 'split' : 'select'}_${typeTag(type)}_${typeTag(conditionType)}_${shapes.join('_')}`;
    const faults = arms.flatMap((masks, side) =>
      masks.map((mask) => {
        const components = swizzleOf(mask);
        const fault = `fault${side}${components}`;
        const keep = (part: string, into: string): string => {
          const picked = `${side === 0 ? '!' : ''}condition${conditionType.kind === 'vector' ? `.${part}` : ''}`;
          return `if (any(${picked})) { ${into} = $merge(${into}, ${fault}); }`;
        };
        return {
          parameter: `${fault}: $Fault`,
          keep: isSplit
            ? Array.from(components, (part) =>
                keep(part, COMPONENT_FAULTS[componentIndex(part)]),
              ).join(' ')
            : keep(components, '$pending'),
        };
      }),
    );
    const value = typeText(type);
    return this.helper(
      name,
      () => `fn ${name}(onFalse: ${value}, onTrue: ${value}, condition: ${typeText(conditionType)},
    ${faults.map(({ parameter }) => parameter).join(', ')}) -> ${value} {
  let result = select(onFalse, onTrue, condition);
  ${faults.map(({ keep }) => keep).join('\n  ')}
  return result;
}`,
    );
  }
}
