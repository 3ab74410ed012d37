import {
  visitAst,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
  type Statement,
  type Type,
} from 'wesl/core';
import type { ProbeScope, ProbeSite } from '../../protocol/probe';
import { hasPadding } from '../layout';
import { nameOf, type NodeOf } from '../parse';
import { localName, type Local } from '../rewrite/expressions';
import { spaceOf, writtenName } from '../rewrite/kernel';
import type { MatrixAccess } from '../rewrite/matrix-access';
import {
  dynamicSteps,
  placeText,
  placeType,
  typeText,
  withinRange,
  type Place,
} from '../rewrite/place';
import { isAtomicAccess, Rewriter, type Bookends } from '../rewrite/rewriter';
import type { Loop, LoopAdditions, Store } from '../rewrite/statements';
import { componentsOf, toWords } from '../rewrite/values';
import { locateUse, writtenText, type Range } from '../shader';
import { builtinUse, innerOf, rootOf } from '../uses';
import { ATOMIC_OUTCOMES } from './atomics';
import { byteRange, clamped, swizzled, touchesBytes } from './byte-range';
import { ANY, asked } from './settings';
import { bitsAt, EFFECTS, NO_BITS, StoreLog } from './store-log';
import { VisitTally } from './visit-tally';

export interface TracedSite extends ProbeSite {
  type: Type;
  /** For a store. Its entries hold the indices that are not constant, ahead of the value. */
  place?: Place;
  accumulates?: boolean;
  /** Where it starts in the shader's text. */
  offset: number;
}

/** The settings that every site reads, and that are therefore loaded once. */
const LOADED = ['site', 'visit', 'variable', 'from', 'to'] as const;

/** Marks an entry that opens a visit: its first word is this plus the index of the scope. */
export const VISIT_MARK = 2 ** 30;

/** WGSL for the facts of a store. `value` is unset where it has none that can be read. */
interface Write {
  visit?: string;
  value?: string;
  effect?: (start: string) => string;
  matrix?: MatrixAccess;
}

const PAIR: Type = { kind: 'vector', size: 2, elem: { kind: 'scalar', scalar: 'u32' } };

/** Logs the values of chosen invocations, and the stores that any invocation makes to chosen bytes. */
export class Tracer extends Rewriter {
  readonly sites: TracedSite[] = [];
  readonly scopes: (Omit<ProbeScope, 'visitCount'> & { offset: number })[] = [];
  /** Entries: site, visit, local index, values. The entry point's have a log of their own. */
  readonly outer = this.records.log(2 ** 15);
  readonly nested = this.records.log(2 ** 19);
  readonly stores = new StoreLog(this.records);
  /** The counters of a `for` are logged as each iteration starts, and not where they are set. */
  readonly #counters = new Set<Statement>();
  /** Other stores in the last clause of a `for`. */
  readonly #updates = new Set<Statement>();
  #tally?: VisitTally;
  #within = { scope: -1, visit: '0u' };
  #function?: FnElem;

  /** Ask once every scope is known. */
  get tally(): VisitTally {
    return (this.#tally ??= new VisitTally(this.records, this.scopes.length, this.nested));
  }

  #site(range: Range, label: string, type: Type, place?: Place): number {
    const known = this.sites.findIndex(
      (site) => site.offset === range.start && site.place?.base === place?.base,
    );
    if (known >= 0) return known;
    const components = componentsOf(type).map(({ path }) => path);
    const { scope } = this.#within;
    const offset = range.start;
    return (
      this.sites.push({
        ...this.positionOf(range),
        label,
        scope,
        components,
        type,
        place,
        offset,
      }) - 1
    );
  }

  #log(
    site: number,
    value: string,
    place?: Place,
    visit = this.#within.visit,
    before?: string,
  ): string {
    const { type, label, scope, offset } = this.sites[site];
    const words = [value, before].flatMap((it) => (it ? toWords(it, componentsOf(type)) : []));
    if (words.length === 0) {
      this.reportGap({ start: offset }, `The value of ${label} has a type that cannot be shown.`);
      return '';
    }
    const indices = place ? dynamicSteps(place).map(({ text }) => `u32(${text})`) : [];
    const entry = [`${site}u`, visit, '$local', ...indices, ...words];
    const log = scope === 0 ? this.outer : this.nested;
    return `if ($wants(${site}u, ${visit}, $pinned${scope})) { ${log.append(entry)} }`;
  }

  #logLocal(node: Local): string {
    const type = this.program.typeOfDeclared(node);
    if (type.kind === 'ptr') return '';
    return this.#log(this.#site(node.name, nameOf(node), type), localName(node));
  }

  #logWrite(
    site: number,
    place: Place,
    { visit = this.#within.visit, value, effect, matrix }: Write,
  ): string {
    if (!place.variable || spaceOf(place.variable) !== 'storage') return '';
    const target = clamped(place);
    const { start, layout } = byteRange(this.program, target);
    const bits = value ? bitsAt(layout, value, `($from - ${start})`) : NO_BITS;
    const covers = [
      `($variable == ${place.variable.start}u)`,
      touchesBytes(this.program, target, matrix),
    ];
    // A store leaves the padding of its value alone.
    if (value && hasPadding(layout)) covers.push(`(($to - $from > 4u) | (${bits}.y > 0u))`);
    const facts = [bits, withinRange(place), effect?.(start) ?? `${EFFECTS.stored}u`];
    return `if (${covers.join(' & ')}) { $wrote(${site}u, ${visit}, ${facts.join(', ')}); }`;
  }

  /** Prints the inside of a function or loop. `print` gets the statement that logs a new visit. */
  #inScope(
    range: Range,
    scope: Pick<ProbeScope, 'kind' | 'label' | 'countsChecks'>,
    parent: string,
    print: (visit: string, opening: string) => string,
  ): string {
    let index = this.scopes.findIndex(({ offset }) => offset === range.start);
    if (index < 0)
      index = this.scopes.push({ ...scope, ...this.positionOf(range), offset: range.start }) - 1;
    const outer = this.#within;
    const visit = `$visit${index}`;
    const mark = `${VISIT_MARK + index}u`;
    const iteration = scope.kind === 'loop' ? `${visit}_count - 1u` : '0u';
    const opening = `if ($chosen & ($site == ${ANY}u)) {
  $pinned${index} = $enter(${index}u, ${visit}, ${parent}, ${iteration});
  if ($wants(${mark}, ${visit}, $pinned${index})) { ${this.nested.append([mark, visit, parent])} }
}`;
    this.#within = { scope: index, visit };
    const text = print(visit, opening);
    this.#within = outer;
    return text;
  }

  /** Stays the same when a watched expression is spliced into the text. */
  #key(range: Range): string {
    const key = [this.positionOf(range), locateUse(this.program.shader, range.start)].reduce(
      (sum, { line, column }) => (sum * 65599 + line * 4099 + column) % 2 ** 32,
      0,
    );
    return `${key}u`;
  }

  protected override addedArguments(
    call?: FunctionCallExpression,
  ): { parameter: string; value: string }[] {
    return [
      { parameter: '$caller: u32', value: this.#within.visit },
      { parameter: '$call: u32', value: call ? this.#key(call) : '0u' },
    ];
  }

  protected override functionBody(fn: FnElem): string {
    const outer = this.#function;
    this.#function = fn;
    const scope = { kind: 'function', label: writtenName(nameOf(fn)) } as const;
    const text = this.#inScope(fn.name, scope, '$caller', (visit, opening) => {
      const parameters = fn.params.map((parameter) => this.#logLocal(parameter)).join(' ');
      return this.block(fn.body, `let ${visit} = $mix($caller, $call); ${opening} ${parameters}`);
    });
    this.#function = outer;
    return text;
  }

  /** The local variable that a clause of a `for` sets as a whole. */
  #variableSetBy(clause?: Statement): { target: ExpressionElem; variable: Local } | undefined {
    if (clause?.kind !== 'assign' && clause?.kind !== 'increment' && clause?.kind !== 'decrement')
      return undefined;
    const target = clause.kind === 'assign' ? clause.lhs : clause.target;
    if (target.kind !== 'ref') return undefined;
    const variable = rootOf(this.program, target);
    return variable?.kind === 'var' ? { target, variable } : undefined;
  }

  /** Whether evaluating it leaves entries in the trace. */
  #isLogged(expression: ExpressionElem): boolean {
    let isLogged = false;
    visitAst(expression, (node) => {
      if (node.kind !== 'call-expression' || node.function.kind !== 'ref') return;
      const { ident } = node.function;
      const declared = this.program.declarationOf(ident);
      const name = ident.originalName;
      isLogged ||= declared
        ? declared.kind === 'fn'
        : isAtomicAccess(name) && builtinUse(name).writes;
    });
    return isLogged;
  }

  protected override loop(node: Loop, print: (additions?: LoopAdditions) => string): string {
    const { init, update } = node.kind === 'for' ? node : {};
    const counter = init?.kind === 'var' ? init : undefined;
    const stepped = this.#variableSetBy(update);
    if (init && (counter ?? (stepped && this.#variableSetBy(init)?.variable === stepped.variable)))
      this.#counters.add(init);
    if (update) (stepped ? this.#counters : this.#updates).add(update);
    const logStepped = (): string => {
      if (!stepped || stepped.variable === counter) return '';
      const { target, variable } = stepped;
      const site = this.#site(target, nameOf(variable), this.program.typeOfDeclared(variable));
      return this.#log(site, localName(variable));
    };
    const parent = this.#within.visit;
    const label = counter ? `for ${nameOf(counter)}` : node.kind;
    // What a condition logs belongs with the iteration that it admits, and the last check admits none.
    const countsChecks =
      (node.kind !== 'loop' && node.condition && this.#isLogged(node.condition)) || undefined;
    return this.#inScope(node, { kind: 'loop', label, countsChecks }, parent, (visit, opening) =>
      print({
        isAheadOfCheck: countsChecks,
        before: `var ${visit} = ${parent}; var ${visit}_count = 0u;`,
        top: `${visit} = $mix($mix(${parent}, ${this.#key(node)}), ${visit}_count); ${visit}_count++;
${opening} ${counter ? this.#logLocal(counter) : ''} ${logStepped()}`,
      }),
    );
  }

  protected override declare(node: NodeOf<'var' | 'let' | 'const'>): string {
    const text = super.declare(node);
    return node.kind === 'const' || this.#counters.has(node) ? text : text + this.#logLocal(node);
  }

  /** A `let` for a value. A struct may have no name to write, and needs none: it is never abstract. */
  #held(type: Type, value: string): string {
    const isNamed = type.kind !== 'struct' && type.kind !== 'unknown';
    return `let $value${isNamed ? `: ${typeText(type)}` : ''} = ${value};`;
  }

  protected override store(store: Store): string {
    const { node, place, target, operator, value } = store;
    if (this.#counters.has(node)) return super.store(store);
    const type = placeType(place);
    const site = this.#site(target, writtenText(this.program.shader, target), type, place);
    if (this.#updates.has(node)) this.sites[site].isUpdate = true;
    const text = placeText(place);
    const result = operator === '=' ? value : `${text} ${operator.slice(0, -1)} (${value})`;
    const writes = swizzled(place, '$value').map((part) => this.#logWrite(site, part.place, part));
    const logs = this.#log(site, '$value', place) + writes.join(' ');
    return `{ ${this.#held(type, result)} ${text} = $value; ${logs} }`;
  }

  protected override statement(node: Statement): string {
    const returnType = this.#function?.returnType;
    if (node.kind !== 'return' || !node.value || !returnType) return super.statement(node);
    const type = this.program.typeOf(returnType);
    const held = this.#held(type, this.expression(node.value));
    return `{ ${held} ${this.#log(this.#site(node, 'return', type), '$value')} return $value; }`;
  }

  #storeMatrix(access: MatrixAccess): string {
    const { node, perElement } = access;
    const site = this.#site(node, '(offset, stride)', PAIR);
    const after = (array: Place): string =>
      this.#log(site, `(vec2u($offset, $stride) * ${perElement}u)`, undefined, '$m0') +
      this.#logWrite(site, array, { visit: '$m0', matrix: access });
    return this.callMatrix(access, this.place(node.arguments[0]), after, [this.#within.visit]);
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    const access = this.matrixAccess(node, name);
    if (access?.writes) return this.#storeMatrix(access);
    const [pointer] = node.arguments;
    if (!isAtomicAccess(name) || !builtinUse(name).writes) return super.callBuiltin(node, name);
    const place = this.place(pointer);
    const stored = placeType(place);
    const type = stored.kind === 'atomic' ? stored.elem : stored;
    const [operand, visit] = [2, 1].map((back) => `$m${node.arguments.length - back}`);
    const outcome = ATOMIC_OUTCOMES[name];
    const target = (pointer.kind === 'unary-expression' && innerOf(pointer)) || pointer;
    const site = outcome
      ? this.#site(node, writtenText(this.program.shader, target), type, place)
      : this.#site(node, `operand of ${name}`, type);
    this.sites[site].accumulates = outcome?.accumulates;
    const after = (inner: Place): string =>
      this.#log(site, outcome?.after ?? operand, outcome && inner, visit, outcome?.before) +
      this.#logWrite(site, inner, { visit, value: outcome?.offered, effect: outcome?.effect });
    return this.callAtomic(node, place, after, [this.#within.visit]);
  }

  protected override address(place: Place, node: ExpressionElem, builtin?: string): string {
    if (builtin !== undefined && builtinUse(builtin).writes) {
      this.reportGap(node, `What ${builtin} writes to ${place.name} is not followed.`);
    }
    return super.address(place, node, builtin);
  }

  protected override finish(): Bookends {
    this.helper(
      '$wants',
      () => `var<private> $chosen: bool;
${LOADED.map((name) => `var<private> $${name}: u32;`).join('\n')}
${this.scopes.map((_, index) => `var<private> $pinned${index}: bool;`).join('\n')}
${this.stores.declarations()}
${this.tally.declarations()}
fn $wants(site: u32, visit: u32, pinned: bool) -> bool {
  let fits = pinned | ($room > 0u);
  return $chosen & fits & (($site == ${ANY}u) | ((site == $site) & (visit == $visit)));
}
fn $mix(a: u32, b: u32) -> u32 {
  let h = (a ^ (a >> 15u)) * 0x2c1b3c6du + b + 1u;
  return (h ^ (h >> 13u)) * 0x297a2d39u;
}`,
    );
    const local = asked('local');
    return {
      begin: `$chosen = ($group == ${asked('group')}) & (($local == ${local}) | (${local} == ${ANY}u));
  $room = u32(${asked('pinCount')} == 0u);
  ${LOADED.map((name) => `$${name} = ${asked(name)};`).join(' ')}`,
    };
  }
}
