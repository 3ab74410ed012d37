import type { ExpressionElem, FnElem, FunctionCallExpression, Statement, Type } from 'wesl/core';
import type { ProbeScope, ProbeSite } from '../../protocol/probe';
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
import { setting } from '../rewrite/records';
import { isAtomicAccess, Rewriter, type Bookends } from '../rewrite/rewriter';
import type { Loop, LoopAdditions, Store } from '../rewrite/statements';
import { componentsOf, toWords } from '../rewrite/values';
import { locateUse, writtenText, type Range } from '../shader';
import { builtinUse, rootOf } from '../uses';
import { touchesBytes } from './byte-range';

export interface TracedSite extends ProbeSite {
  type: Type;
  /** For a store. Its entries hold the indices that are not constant, ahead of the value. */
  place?: Place;
  /** Where it starts in the shader's text. */
  offset: number;
}

/** What the host asks of one launch. `ANY` and `NOBODY` switch a filter off and on for all. */
export const SETTINGS = ['group', 'local', 'site', 'visit', 'variable', 'from', 'to'] as const;
export const ANY = 0xffffffff;
export const NOBODY = 0xffffffff;

/** Marks an entry that opens a visit: its first word is this plus the index of the scope. */
export const VISIT_MARK = 2 ** 30;

const PAIR: Type = { kind: 'vector', size: 2, elem: { kind: 'scalar', scalar: 'u32' } };

/** Logs the values of chosen invocations, and the stores that any invocation makes to chosen bytes. */
export class Tracer extends Rewriter {
  readonly sites: TracedSite[] = [];
  readonly scopes: (ProbeScope & { offset: number })[] = [];
  /** Entries: site, visit, local index, values. The entry point's have a log of their own. */
  readonly outer = this.records.log(2 ** 15);
  readonly nested = this.records.log(2 ** 19);
  /** Entries: site, visit, group, local index. */
  readonly writes = this.records.log(2 ** 14);
  /** The counter of a `for` is logged as each iteration starts, and not where it is set. */
  readonly #counters = new Set<Statement>();
  #within = { scope: -1, visit: '0u' };
  #function?: FnElem;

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

  #log(site: number, value: string, place?: Place, visit = this.#within.visit): string {
    const { type, label, scope, offset } = this.sites[site];
    const words = toWords(value, componentsOf(type));
    if (words.length === 0) {
      this.reportGap({ start: offset }, `The value of ${label} has a type that cannot be shown.`);
      return '';
    }
    const indices = place ? dynamicSteps(place).map(({ text }) => `u32(${text})`) : [];
    const entry = [`${site}u`, visit, '$local', ...indices, ...words];
    const log = scope === 0 ? this.outer : this.nested;
    return `if ($wants(${site}u, ${visit})) { ${log.append(entry)} }`;
  }

  #logLocal(node: Local): string {
    const type = this.program.typeOfDeclared(node);
    if (type.kind === 'ptr') return '';
    return this.#log(this.#site(node.name, nameOf(node), type), localName(node));
  }

  #logWrite(site: number, place: Place, visit = this.#within.visit, matrix?: MatrixAccess): string {
    if (!place.variable || spaceOf(place.variable) !== 'storage') return '';
    const overlaps = touchesBytes(this.program, place, matrix);
    const variable = `($variable == ${place.variable.start}u)`;
    const covers = `${variable} & ${withinRange(place)} & ${overlaps}`;
    return `if (${covers}) { ${this.writes.append([`${site}u`, visit, '$group', '$local'])} }`;
  }

  /** Prints the inside of a function or loop. `print` gets the statement that logs a new visit. */
  #inScope(
    range: Range,
    scope: Pick<ProbeScope, 'kind' | 'label'>,
    parent: string,
    print: (visit: string, opening: string) => string,
  ): string {
    let index = this.scopes.findIndex(({ offset }) => offset === range.start);
    if (index < 0)
      index = this.scopes.push({ ...scope, ...this.positionOf(range), offset: range.start }) - 1;
    const outer = this.#within;
    const visit = `$visit${index}`;
    const mark = `${VISIT_MARK + index}u`;
    const opening = `if ($wants(${mark}, ${visit})) { ${this.nested.append([mark, visit, parent])} }`;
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

  protected override loop(node: Loop, print: (additions?: LoopAdditions) => string): string {
    const counter = node.kind === 'for' && node.init?.kind === 'var' ? node.init : undefined;
    if (counter) this.#counters.add(counter);
    if (node.kind === 'for' && node.update && node.update.kind !== 'call') {
      const target = node.update.kind === 'assign' ? node.update.lhs : node.update.target;
      if (counter && target.kind === 'ref' && rootOf(this.program, target) === counter) {
        this.#counters.add(node.update);
      }
    }
    const parent = this.#within.visit;
    const label = counter ? `for ${nameOf(counter)}` : node.kind;
    return this.#inScope(node, { kind: 'loop', label }, parent, (visit, opening) =>
      print({
        before: `var ${visit} = ${parent}; var ${visit}_count = 0u;`,
        top: `${visit} = $mix($mix(${parent}, ${this.#key(node)}), ${visit}_count); ${visit}_count++;
${opening} ${counter ? this.#logLocal(counter) : ''}`,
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
    const text = placeText(place);
    const result = operator === '=' ? value : `${text} ${operator.slice(0, -1)} (${value})`;
    const logs = this.#log(site, '$value', place) + this.#logWrite(site, place);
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
      this.#logWrite(site, array, '$m0', access);
    return this.callMatrix(access, this.place(node.arguments[0]), after, [this.#within.visit]);
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    const access = this.matrixAccess(node, name);
    if (access?.writes) return this.#storeMatrix(access);
    const [pointer] = node.arguments;
    if (!isAtomicAccess(name) || !builtinUse(name).writes) return super.callBuiltin(node, name);
    const place = this.place(pointer);
    const stored = placeType(place);
    const site = this.#site(node, name, stored.kind === 'atomic' ? stored.elem : stored);
    const [operand, visit] = [2, 1].map((back) => `$m${node.arguments.length - back}`);
    const after = (inner: Place): string =>
      this.#log(site, operand, undefined, visit) + this.#logWrite(site, inner, visit);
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
${SETTINGS.slice(2)
  .map((name) => `var<private> $${name}: u32;`)
  .join('\n')}
fn $wants(site: u32, visit: u32) -> bool {
  return $chosen & (($site == ${ANY}u) | ((site == $site) & (visit == $visit)));
}
fn $mix(a: u32, b: u32) -> u32 {
  let h = (a ^ (a >> 15u)) * 0x2c1b3c6du + b + 1u;
  return (h ^ (h >> 13u)) * 0x297a2d39u;
}`,
    );
    const [group, local, ...rest] = SETTINGS.map((_, index) => setting(index));
    return {
      begin: `$chosen = ($group == ${group}) & (($local == ${local}) | (${local} == ${ANY}u));
  ${rest.map((value, index) => `$${SETTINGS[index + 2]} = ${value};`).join(' ')}`,
    };
  }
}
