import type { DeclarationElem, ExpressionElem, FnElem, FunctionCallExpression } from 'wesl/core';
import type { Finding } from '../../protocol/result';
import { calleeOf, nameOf, type NodeOf } from '../parse';
import { locate, splice, type Position } from '../shader';
import { rootOf } from '../uses';
import { entryPoint } from './entry-point';
import { localName } from './expressions';
import { isMatrixAccess, majorArgument, matrixAccess, type MatrixAccess } from './matrix-access';
import {
  asParameters,
  mapIndices,
  dynamicSteps,
  placeText,
  placeType,
  typeText,
  type Place,
} from './place';
import { RecordBuffer, type Relaunch } from './records';
import { StatementRewriter } from './statements';

/** WGSL statements that each invocation runs before and after the kernel. */
export interface Bookends {
  begin?: string;
  end?: string;
}

/** A value that is passed to a function. */
export interface Argument {
  value: string;
  /** Parameters that follow its own. The function is printed once for each set of them. */
  companions?: { parameter: string; value: string }[];
  /** Called before the function is printed for this call. */
  bind?: () => void;
}

/** The built-ins that read or write one place through a pointer. */
export const isAtomicAccess = (builtin: string): boolean =>
  builtin.startsWith('atomic') || builtin === 'workgroupUniformLoad';

/**
 * Prints the functions that an entry point reaches, with whatever a subclass adds. A function that
 * takes a pointer to a module's variable is printed once for each variable, and takes the indices
 * in its place, so that every load and store knows its variable.
 *
 * Added code may read `$group` and `$local`, the linear indices of the workgroup and of the
 * invocation within it. It must never change a value that the kernel uses, or make one depend on
 * its own state: the compiler would no longer find the kernel's barriers uniform.
 */
export abstract class Rewriter extends StatementRewriter {
  readonly records = new RecordBuffer(this.kernel);
  /** What could not be instrumented. */
  readonly #gaps: (Position & { message: string })[] = [];
  readonly #helpers = new Map<string, () => string>();
  readonly #instances = new Map<string, string>();
  #text?: string;
  #usesSubgroup = false;

  /** Called once every function is printed. */
  protected abstract finish(): Bookends;

  /** Adds a declaration once. Its text is asked for last, when all sites are known. */
  protected helper(name: string, text: () => string): string {
    if (!this.#helpers.has(name)) this.#helpers.set(name, text);
    return name;
  }

  protected uniqueName(stem: string): string {
    return `$${stem}${this.#helpers.size}`;
  }

  protected positionOf({ start }: { start: number }): Position {
    return locate(this.program.shader, start);
  }

  protected reportGap(node: { start: number }, message: string): void {
    this.#gaps.push({ message, ...this.positionOf(node) });
  }

  /**
   * A call of a new function, for work that an expression has no room for. The place must lie in a
   * module's variable. `body` gets it with parameters for indices; `more` become `$m0` and so on.
   */
  protected callHelper(
    place: Place,
    result: string,
    body: (inner: Place) => string,
    more: { type: string; value: string }[] = [],
  ): string {
    const { inner, parameters, values } = asParameters(place);
    const statements = body(inner);
    const name = this.uniqueName('access');
    const all = [...parameters, ...more.map(({ type }, index) => `$m${index}: ${type}`)];
    const arrow = result && `-> ${result}`;
    this.helper(name, () => `fn ${name}(${all.join(', ')}) ${arrow} { ${statements} }`);
    return `${name}(${[...values, ...more.map(({ value }) => value)].join(', ')})`;
  }

  /** Calls a built-in that `isAtomicAccess`, and then runs the statements that `after` gives. */
  protected callAtomic(
    node: FunctionCallExpression,
    place: Place,
    after: (inner: Place) => string,
    extra: string[] = [],
  ): string {
    const builtin = calleeOf(node).originalName;
    const stored = placeType(place);
    const type = typeText(stored.kind === 'atomic' ? stored.elem : stored);
    const operands = node.arguments
      .slice(1)
      .map((it) => ({ type, value: this.expression(it, node) }));
    let result = this.program.typeOf(node).kind === 'void' ? '' : type;
    let returned = '$value';
    if (builtin === 'atomicCompareExchangeWeak') {
      // The built-in's own result type has no name, so a struct with its members stands in.
      const struct = `$Exchange_${type}`;
      result = this.helper(
        struct,
        () => `struct ${struct} { old_value: ${type}, exchanged: bool }`,
      );
      returned = `${struct}($value.old_value, $value.exchanged)`;
    }
    const body = (inner: Place): string => {
      const values = [`&${placeText(inner)}`, ...operands.map((_, index) => `$m${index}`)];
      const call = `${builtin}(${values.join(', ')}); ${after(inner)}`;
      return result ? `let $value = ${call} return ${returned};` : call;
    };
    const more = [...operands, ...extra.map((value) => ({ type: 'u32', value }))];
    return this.callHelper(place, result, body, more);
  }

  /** Nothing for any other call, or where what the matrix covers is unknown. */
  protected matrixAccess(node: FunctionCallExpression, name: string): MatrixAccess | undefined {
    if (!isMatrixAccess(name)) return undefined;
    const root = rootOf(this.program, node.arguments[0]);
    const variable = root?.kind === 'gvar' ? root : root && this.pointers.get(root)?.variable;
    return variable && matrixAccess(this.kernel, node, variable);
  }

  /**
   * Loads or stores a matrix, and then runs the statements that `after` gives. They may read `$lane`
   * of `$lanes`, `$leader`, which is the subgroup's lowest `$local`, and `extra` as `$m0` and so on.
   */
  protected callMatrix(
    { node, writes, matrix, isColumnMajor, perElement }: MatrixAccess,
    array: Place,
    after: (inner: Place) => string,
    extra: string[] = [],
  ): string {
    this.#usesSubgroup = true;
    const flag = majorArgument(node);
    const operands = node.arguments.slice(1).filter((operand) => operand !== flag);
    const more = operands.map((operand, index) => {
      const value = this.expression(operand, node);
      return writes && index === 1
        ? { type: matrix.name, value }
        : { type: 'u32', value: `u32(${value})` };
    });
    const names = operands.map((_, index) => `$m${extra.length + index}`);
    const template = [
      ...(writes ? [] : [matrix.name]),
      ...(flag ? [] : [isColumnMajor ? 'col_major' : 'row_major']),
    ].join(', ');
    const callee = calleeOf(node).originalName + (template && `<${template}>`);
    const values = flag ? names.toSpliced(-1, 0, String(isColumnMajor)) : names;
    // The author's own filter may stand on a function or block that this call has left.
    const body = (inner: Place): string => `@diagnostic(off, chromium.subgroup_matrix_uniformity) {
  ${writes ? '' : 'let $value = '}${callee}(&${placeText(inner)}, ${values.join(', ')});
  let $offset = ${names[0]} / ${perElement}u;
  let $stride = ${names[names.length - 1]} / ${perElement}u;
  ${after(inner)}
  ${writes ? '' : 'return $value;'}
}`;
    const all = [...extra.map((value) => ({ type: 'u32', value })), ...more];
    return this.callHelper(array, writes ? '' : matrix.name, body, all);
  }

  /** Parameters that every function gains, with their values at one call, or at the start. */
  protected addedArguments(_call?: FunctionCallExpression): { parameter: string; value: string }[] {
    return [];
  }

  protected functionBody(fn: FnElem): string {
    return this.block(fn.body);
  }

  protected argument(
    node: ExpressionElem,
    call: FunctionCallExpression,
    _parameter: NodeOf<'param'>,
  ): Argument {
    return { value: this.expression(node, call) };
  }

  protected override callFunction(node: FunctionCallExpression, callee: FnElem): string {
    const pointers = new Map<DeclarationElem, Place>();
    const passed = new Map<DeclarationElem, Argument>();
    const values = node.arguments.flatMap((argument, index) => {
      if (!this.isPointer(argument)) {
        const given = this.argument(argument, node, callee.params[index]);
        passed.set(callee.params[index], given);
        return [given, ...(given.companions ?? [])].map(({ value }) => value);
      }
      const place = this.place(argument);
      if (!place.variable) return [this.address(place, argument)];
      pointers.set(
        callee.params[index],
        mapIndices(place, (_, order) => `$p${index}_${order}`),
      );
      return asParameters(place).values;
    });
    const added = this.addedArguments(node).map(({ value }) => value);
    return `${this.#instance(callee, pointers, passed)}(${[...values, ...added].join(', ')})`;
  }

  #instance(
    fn: FnElem,
    pointers: Map<DeclarationElem, Place>,
    passed: ReadonlyMap<DeclarationElem, Argument>,
  ): string {
    const parameters = fn.params.flatMap((parameter) => {
      const place = pointers.get(parameter);
      if (place) return dynamicSteps(place).map(({ text, scalar }) => `${text}: ${scalar}`);
      const { typeRef } = parameter.name;
      const companions = passed.get(parameter)?.companions ?? [];
      const own = `${localName(parameter)}: ${typeRef ? this.plain(typeRef) : ''}`;
      return [own, ...companions.map((it) => it.parameter)];
    });
    const key = [fn.start, ...[...pointers.values()].map(placeText), ...parameters].join();
    const known = this.#instances.get(key);
    if (known) return known;
    const name = `$f${this.#instances.size}_${nameOf(fn)}`;
    this.#instances.set(key, name);

    const outer = this.pointers;
    this.pointers = pointers;
    for (const { bind } of passed.values()) bind?.();
    const body = this.functionBody(fn);
    this.pointers = outer;
    const all = [...parameters, ...this.addedArguments().map(({ parameter }) => parameter)];
    const result = fn.returnType ? `-> ${this.plain(fn.returnType)}` : '';
    const text = `${this.diagnostics(fn)}fn ${name}(${all.join(', ')}) ${result} ${body}`;
    return this.helper(name, () => text);
  }

  /** Runs the rewritten kernel, and gives the words that were allocated in `records`. */
  launch(relaunch: Relaunch, settings?: number[]): Promise<Uint32Array> {
    return this.records.launch(relaunch, this.rewrite(), settings);
  }

  /** Sites, checks and gaps are known once this has run. */
  rewrite(): string {
    return (this.#text ??= this.#print());
  }

  /** The gaps as findings. */
  get notes(): (Finding & Position)[] {
    return this.#gaps.map((gap) => ({ kind: 'note', ...gap }));
  }

  #print(): string {
    const { entry, carrier } = this.kernel;
    const { shader } = this.program;
    const main = this.#instance(entry, new Map(), new Map());
    const added = this.addedArguments().map(({ value }) => value);
    const parts = [entryPoint(this.kernel, main, added, this.finish(), this.#usesSubgroup)];
    // A helper's text may add further helpers, which the iteration then reaches.
    for (const text of this.#helpers.values()) parts.push(text());
    parts.push(this.records.declarations());

    let prefix = 'ks_';
    while (shader.text.includes(prefix)) prefix = `k${prefix}`;
    const removed = [...this.program.all('fn'), ...(carrier ? [carrier] : [])].map((node) => ({
      start: Math.min(node.start, node.attributes?.at(0)?.start ?? node.start),
      end: node.end,
      text: '',
    }));
    const enables = this.#usesSubgroup ? 'enable subgroups; ' : '';
    return `${enables}${splice(shader, removed).text}\n${parts.join('\n').replaceAll('$', prefix)}\n`;
  }
}
