import { concretize, elemScalar, isAbstract, type ExpressionElem, type Type } from 'wesl/core';
import { calleeOf } from '../parse';
import type { Parent } from '../rewrite/expressions';
import { placeText, placeType, typeText } from '../rewrite/place';
import type { Relaunch } from '../rewrite/records';
import type { Bookends } from '../rewrite/rewriter';
import type { Store } from '../rewrite/statements';
import { componentsOf, toWords, valueText } from '../rewrite/values';
import { writtenText, type Range } from '../shader';
import { floatsOf, INFINITY_BITS, isFloat, largestBits, riskyOperands } from './arithmetic';
import { DiscardingRewriter, NONE } from './discarding';
import { blame, type SanitizerFinding } from './findings';
import { Reports } from './reports';

interface Operation {
  range: Range;
  result: Type;
  operands: { range: Range; type: Type }[];
}

/** Added to the rank of a NaN that came from infinities, which any overflow before it outranks. */
const FROM_INFINITY = 2 ** 31;

const wordCount = (type: Type): number => componentsOf(type).length;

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

  protected override survivesIn(result: string, type: Type): string {
    return isFloat(type) ? `(${largestBits(result, type)} >= ${INFINITY_BITS})` : 'true';
  }

  /** A function that does the operation, as `print` writes it, and checks it. */
  #checked(
    operation: Operation,
    print: (operands: string[]) => string,
    acrossSubgroup = false,
  ): string {
    this.pendingChecks++;
    const slot = this.#operations.push(operation) - 1;
    const names = operation.operands.map((_, index) => `$x${index}`);
    const types = operation.operands.map(({ type }) => type);
    const floats = floatsOf('$result', operation.result);
    const own = types
      .map((type, index) => largestBits(names[index], type))
      .reduce((a, b) => `max(${a}, ${b})`);
    const words = [
      `${slot}u`,
      'rank',
      ...toWords(floats.value, componentsOf(floats.type)),
      ...types.flatMap((type, index) => toWords(names[index], componentsOf(type))),
    ];
    const name = this.uniqueName('operation');
    const parameters = types.map((type, index) => `${names[index]}: ${typeText(type)}`);
    const lenient = acrossSubgroup ? '@diagnostic(off, subgroup_uniformity) ' : '';
    return this.helper(
      name,
      () => `${lenient}fn ${name}(${parameters.join(', ')}) -> ${typeText(operation.result)} {
  let $result = ${print(names)};
  let given = ${acrossSubgroup ? `subgroupMax(${own})` : own};
  let made = ${largestBits(floats.value, floats.type)};
  $ticks = min($ticks + 1u, ${FROM_INFINITY - 2}u);
  let rank = $ticks + select(0u, ${FROM_INFINITY}u, given == ${INFINITY_BITS});
  if ((made >= ${INFINITY_BITS}) & (made > given) & (given <= ${INFINITY_BITS}) & (rank < $pending.rank)) {
    $pending.rank = rank;
    ${words.map((value, index) => `$pending.data[${index}] = ${value};`).join(' ')}
  }
  return $result;
}`,
    );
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
    return `${this.#checked(operation, print, callee.startsWith('subgroup'))}(${values.join(', ')})`;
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
    const dataWords = 2 + Math.max(0, ...sizes);
    const reports = new Reports(this.kernel, this.records, 2 * sizes.length + 1, dataWords);
    this.#reports = reports;
    this.helper(
      '$ticks',
      () =>
        `var<private> $ticks: u32;${this.faultDeclarations(dataWords)}\n${reports.declarations()}`,
    );
    const slot = `2u * $pending.data[0] + u32($pending.rank >= ${FROM_INFINITY}u)`;
    return { end: `if ($pending.rank != ${NONE}) { $report(${slot}, $pending.data); }` };
  }

  async search(relaunch: Relaunch): Promise<SanitizerFinding[]> {
    const words = await this.launch(relaunch);
    const reports = this.#reports?.read(words) ?? [];
    const first = reports.sort((a, b) => a.data[1] - b.data[1]).at(0);
    if (!first) return [];
    const { range, result, operands } = this.#operations[first.data[0]];
    let next = 2;
    const take = (type: Type): string =>
      valueText(type, first.data.subarray(next, (next += wordCount(type))));
    const written = (part: Range): string => writtenText(this.program.shader, part);
    const made = take(floatsOf('', result).type);
    const given = operands.map((operand) => ({
      text: written(operand.range),
      value: take(operand.type),
    }));
    const list = given.map((it) =>
      Number.parseFloat(it.text) === Number(it.value) ? it.text : `${it.text} = ${it.value}`,
    );
    const { invocation, who } = blame(this.kernel, first);
    const fromInfinity = first.data[1] >= FROM_INFINITY;
    return [
      {
        kind: fromInfinity ? 'note' : 'first-non-finite',
        message: `${written(range)} gives ${made} from ${fromInfinity ? 'an infinity that this kernel did not make' : 'finite values'}: ${[...new Set(list)].join(', ')}, in invocation ${who}.`,
        ...this.positionOf(range),
        invocation,
        subject: written(range),
      },
    ];
  }
}
