import {
  concretize,
  elemScalar,
  isAbstract,
  type ExpressionElem,
  type FnElem,
  type FunctionCallExpression,
  type Type,
} from 'wesl/core';
import { calleeOf } from '../parse';
import type { Parent } from '../rewrite/expressions';
import type { MatrixAccess } from '../rewrite/matrix-access';
import { isSubgroupMatrix } from '../rewrite/matrix-types';
import { placeText, placeType, typeText, type Place } from '../rewrite/place';
import type { Relaunch } from '../rewrite/records';
import type { Bookends } from '../rewrite/rewriter';
import type { Store } from '../rewrite/statements';
import { componentsOf, toWords, valueText } from '../rewrite/values';
import { writtenText, type Range } from '../shader';
import {
  anyNegative,
  floatsOf,
  INFINITY_BITS,
  isFloat,
  isPower,
  largestBits,
  riskyOperands,
} from './arithmetic';
import { componentCount, componentOperands, isComponentWise } from './components';
import { COMPONENT_FAULTS, DiscardingRewriter, NONE } from './discarding';
import { blame, type SanitizerFinding } from './findings';
import { holdsFloats, scanMatrix } from './matrix-values';
import { Reports } from './reports';

interface Operation {
  range: Range;
  result: Type;
  /** None for the store of a matrix, which stands for all the arithmetic that made it. */
  operands: { range: Range; type: Type }[];
}

/** A rank is a tier and then a tick, so that a lesser finding never hides an overflow. */
const TIER_SHIFT = 30;
const TIERS = { fromFinite: 0, openResult: 1, fromInfinity: 2 };
const TIER_COUNT = Object.keys(TIERS).length;

/** The operation's number, its rank, and whether its base is negative. */
const HEAD_WORDS = 3;

const LITERAL = /^-?[\d.]+(e[+-]?\d+)?[fhiu]?$/i;

const F32: Type = { kind: 'scalar', scalar: 'f32' };

const wordCount = (type: Type): number => componentsOf(type).length;

/** WGSL for a value, and its type. */
interface Typed {
  value: string;
  type: Type;
}

/** A scalar stands for every component. */
const componentOf = ({ value, type }: Typed, index: number): Typed =>
  type.kind === 'vector' ? { value: `${value}[${index}]`, type: type.elem } : { value, type };

const largestOf = (values: Typed[]): string =>
  values.map(({ value, type }) => largestBits(value, type)).reduce((a, b) => `max(${a}, ${b})`);

/** An abstract operand takes the scalar type of the result. */
function operandType(type: Type, result: Type): Type {
  const elem = elemScalar(result);
  if (!isAbstract(type) || !elem) return concretize(type);
  if (type.kind === 'scalar') return elem;
  return type.kind === 'vector' || type.kind === 'matrix' ? { ...type, elem } : type;
}

/** Finds the first operation that turns finite values into a NaN or an infinity. */
export class NonFiniteSearch extends DiscardingRewriter {
  readonly #operations: Operation[] = [];
  #reports?: Reports;

  /** Such a function leaves its faults by component, for its caller to collect. */
  #inComponentWise = false;

  protected override functionBody(fn: FnElem): string {
    const outer = this.#inComponentWise;
    this.#inComponentWise = isComponentWise(this.program, fn);
    const text = super.functionBody(fn);
    this.#inComponentWise = outer;
    return text;
  }

  protected override callFunction(node: FunctionCallExpression, callee: FnElem): string {
    if (!this.#inComponentWise && isComponentWise(this.program, callee)) this.uncollected.add(node);
    return super.callFunction(node, callee);
  }

  /**
   * Gives statements that keep the operation in a fault, if it is the first whose `made` is worse
   * than its `given`, or whose result WGSL leaves open.
   */
  #keeper(operation: Operation, values: string[]): (fault: string, isOpen?: string) => string {
    this.pendingChecks++;
    const words = [`${this.#operations.push(operation) - 1}u`, 'rank', 'u32(isOpen)', ...values];
    return (fault, isOpen = 'false') => `$ticks = min($ticks + 1u, ${2 ** TIER_SHIFT - 1}u);
  let isOpen = ${isOpen};
  let isWorse = (made >= ${INFINITY_BITS}) & (made > given) & (given <= ${INFINITY_BITS});
  let tier = select(${TIERS.openResult}u, select(${TIERS.fromFinite}u, ${TIERS.fromInfinity}u, given == ${INFINITY_BITS}), isWorse);
  let rank = (tier << ${TIER_SHIFT}u) | $ticks;
  if ((isWorse | isOpen) & (rank < ${fault}.rank)) {
    ${fault}.rank = rank;
    ${words.map((value, index) => `${fault}.data[${index}] = ${value};`).join(' ')}
  }`;
  }

  /** A function that does the operation, as `print` writes it, and checks it. */
  #checked(
    operation: Operation,
    print: (operands: string[]) => string,
    { acrossSubgroup = false, byComponent = false, hasBase = false } = {},
  ): string {
    const names = operation.operands.map((_, index) => `$x${index}`);
    const types = operation.operands.map(({ type }) => type);
    const operands = types.map((type, index) => ({ value: names[index], type }));
    const floats = floatsOf('$result', operation.result);
    const keep = this.#keeper(
      operation,
      [floats, ...operands].flatMap(({ value, type }) => toWords(value, componentsOf(type))),
    );
    const check = (fault: string, partOf: (whole: Typed) => Typed): string => {
      const own = largestOf(operands.map(partOf));
      const base = partOf(operands[0]);
      return `{
  let given = ${acrossSubgroup ? `subgroupMax(${own})` : own};
  let made = ${largestOf([partOf(floats)])};
  ${keep(fault, hasBase ? anyNegative(base.value, base.type) : undefined)}
  }`;
    };
    const checks = byComponent
      ? COMPONENT_FAULTS.slice(0, componentCount(operation.result)).map((fault, index) =>
          check(fault, (whole) => componentOf(whole, index)),
        )
      : [check('$pending', (whole) => whole)];
    const name = this.uniqueName('operation');
    const parameters = types.map((type, index) => `${names[index]}: ${typeText(type)}`);
    const lenient = acrossSubgroup ? '@diagnostic(off, subgroup_uniformity) ' : '';
    return this.helper(
      name,
      () => `${lenient}fn ${name}(${parameters.join(', ')}) -> ${typeText(operation.result)} {
  let $result = ${print(names)};
  ${checks.join(' ')}
  return $result;
}`,
    );
  }

  /** A stored matrix is held against all that went into the subgroup's matrices: `$fed`. */
  #afterMatrix(access: MatrixAccess, array: Place): string {
    if (!holdsFloats(access)) return '';
    if (!access.writes) return scanMatrix(access, array, '$fed') ?? '';
    return `var made = 0u; ${scanMatrix(access, array, 'made') ?? ''}
  var given: u32;
  @diagnostic(off, subgroup_uniformity) { given = subgroupMax($fed); }
  ${this.#keeper({ range: access.node, result: F32, operands: [] }, ['made'])('$pending')}`;
  }

  protected override callBuiltin(node: FunctionCallExpression, name: string): string {
    const access = this.matrixAccess(node, name);
    if (!access) return super.callBuiltin(node, name);
    const array = this.place(node.arguments[0]);
    return this.callMatrix(access, array, (inner) => this.#afterMatrix(access, inner));
  }

  protected override expression(node: ExpressionElem, parent?: Parent): string {
    const text = super.expression(node, parent);
    const type = this.program.typeOf(node);
    const feedsMatrix =
      parent?.kind === 'call-expression' && isSubgroupMatrix(this.program.typeOf(parent));
    if (!feedsMatrix || type.kind !== 'scalar' || !isFloat(type) || isAbstract(type)) return text;
    const name = `$feed_${type.scalar}`;
    const body = `$fed = max($fed, ${largestBits('value', type)}); return value;`;
    this.helper(name, () => `fn ${name}(value: ${type.scalar}) -> ${type.scalar} { ${body} }`);
    return `${name}(${text})`;
  }

  protected override compute(node: ExpressionElem, parent?: Parent): string {
    const operands = riskyOperands(this.program, node);
    if (!operands) return super.compute(node, parent);
    const result = concretize(this.program.typeOf(node));
    const callee = node.kind === 'call-expression' ? calleeOf(node).originalName : '';
    const typed = operands.map((operand, index) => {
      const type = this.program.typeOf(operand);
      const keepsOwn = (callee === 'ldexp' && index === 1) || !isFloat(result);
      return { range: operand, type: keepsOwn ? concretize(type) : operandType(type, result) };
    });
    const values = operands.map((operand) => this.expression(operand, node));
    const print = (names: string[]): string =>
      node.kind === 'binary-expression'
        ? names.join(` ${node.operator.value} `)
        : `${node.kind === 'call-expression' ? this.calleeText(node) : ''}(${names.join(', ')})`;
    const operation = { range: node, result, operands: typed };
    const inStep = componentOperands(this.program, node).some(
      ({ count }) => count === componentCount(result),
    );
    const byComponent = inStep && (this.#inComponentWise || this.isSplit(node));
    if (byComponent && !this.#inComponentWise) this.uncollected.add(node);
    const manner = {
      acrossSubgroup: callee.startsWith('subgroup'),
      byComponent,
      hasBase: isPower(this.program, node),
    };
    return `${this.#checked(operation, print, manner)}(${values.join(', ')})`;
  }

  protected override store(store: Store): string {
    const { node, place, target, operator, value } = store;
    const result = placeType(place);
    if (node.kind !== 'assign' || operator === '=' || !isFloat(result)) return super.store(store);
    const operands = [
      { range: target, type: result },
      { range: node.rhs, type: operandType(this.program.typeOf(node.rhs), result) },
    ];
    const range = { start: target.start, end: node.rhs.end };
    const name = this.#checked({ range, result, operands }, (names) =>
      names.join(` ${operator[0]} `),
    );
    return `${placeText(place)} = ${name}(${placeText(place)}, ${value});`;
  }

  protected override finish(): Bookends {
    const sizes = this.#operations.map(({ result, operands }) =>
      operands.reduce(
        (sum, { type }) => sum + wordCount(type),
        wordCount(floatsOf('', result).type),
      ),
    );
    const dataWords = HEAD_WORDS + Math.max(0, ...sizes);
    const reports = new Reports(
      this.kernel,
      this.records,
      TIER_COUNT * sizes.length + 1,
      dataWords,
    );
    this.#reports = reports;
    this.helper(
      '$ticks',
      () =>
        `var<private> $ticks: u32; var<private> $fed: u32;
alias $Data = array<u32, ${dataWords}>;
struct $Fault { rank: u32, data: $Data }
const $CLEAN = $Fault(${NONE}, $Data());
fn $merge(a: $Fault, b: $Fault) -> $Fault { var first = a; if (b.rank < a.rank) { first = b; } return first; }
${this.faultDeclarations()}\n${reports.declarations()}`,
    );
    const slot = `${TIER_COUNT}u * $pending.data[0] + ($pending.rank >> ${TIER_SHIFT}u)`;
    return {
      // A call that stands as a statement leaves the faults of its components uncollected.
      end: `${['$firm', ...COMPONENT_FAULTS].map((fault) => `$pending = $merge($pending, ${fault});`).join(' ')}
  if ($pending.rank != ${NONE}) { $report(${slot}, $pending.data); }`,
    };
  }

  async search(relaunch: Relaunch): Promise<SanitizerFinding[]> {
    const words = await this.launch(relaunch);
    const reports = this.#reports?.read(words) ?? [];
    const first = reports.sort((a, b) => a.data[1] - b.data[1]).at(0);
    if (!first) return [];
    const { range, result, operands } = this.#operations[first.data[0]];
    let next = HEAD_WORDS;
    const take = (type: Type): string =>
      valueText(type, first.data.subarray(next, (next += wordCount(type))));
    const written = (part: Range): string => writtenText(this.program.shader, part);
    const made = take(floatsOf('', result).type);
    const given = operands.map((operand) => ({
      text: written(operand.range),
      value: take(operand.type),
    }));
    const list = given.map((it) => (LITERAL.test(it.text) ? it.text : `${it.text} = ${it.value}`));
    const { invocation, who } = blame(this.kernel, first);
    const place = { ...this.positionOf(range), invocation, subject: written(range) };
    if (first.data[2] !== 0) {
      const message = `${written(range)} has a negative base: ${list[0]}, in invocation ${who}. WGSL leaves its result open, whatever this adapter gives: another may give NaN or the wrong sign. For a whole exponent, multiply instead.`;
      return [{ kind: 'first-non-finite', message, ...place }];
    }
    const fromInfinity = first.data[1] >>> TIER_SHIFT === TIERS.fromInfinity;
    const source = fromInfinity ? 'an infinity that this kernel did not make' : 'finite values';
    return [
      {
        kind: fromInfinity ? 'note' : 'first-non-finite',
        message:
          operands.length > 0
            ? `${written(range)} gives ${made} from ${source}: ${[...new Set(list)].join(', ')}, in invocation ${who}.`
            : `The matrix that is stored here holds a magnitude of ${made}, which its arithmetic made from ${source}, in the subgroup of invocation ${who}.`,
        ...place,
      },
    ];
  }
}
