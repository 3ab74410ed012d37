import type jsep from 'jsep';
import { BINARY, compileNode, FUNCTIONS, treeOf, UNARY, type Scope } from './expression';
import {
  applyWhole,
  isCoarse,
  narrowed,
  WHOLE_OPERATORS,
  WHOLE_QUOTIENTS,
  type Exact,
  type WholeOperator,
} from './whole-numbers';

/** These read the low bits, which rounding loses first. */
const LOW_BITS = ['%', '&', '|', '^'];
const ROUNDINGS = ['floor', 'ceil', 'round'];
const REMEDY = 'Keep to whole numbers, as in floor(a / b), or use a module, which gets "bigints"';

interface Term {
  evaluate: () => Exact;
  /** It comes from a float, so its arithmetic is that of f64, and never gives a `bigint`. */
  isReal: boolean;
  /** Set for a param too long for its digits to have survived. */
  coarseName?: string;
}

export interface ExactSettings {
  scope: Scope;
  /** Reads a name that stands for an integer at each element. */
  integer(name: string): (() => Exact) | undefined;
  /** Whether a rounded integer is an error in itself, as it is where no limit allows for it. */
  isStrict: boolean;
}

function compare(operator: string, a: Exact, b: Exact): number {
  const order = a < b ? -1 : a > b ? 1 : a <= b ? 0 : NaN;
  return BINARY.get(operator)?.(order, 0) ?? NaN;
}

function refuseCoarse({ coarseName }: Term): void {
  if (coarseName === undefined) return;
  throw new RangeError(
    `"${coarseName}" is past 2^53, where a param loses digits. Write the number in the expression itself`,
  );
}

class ExactCompiler {
  constructor(readonly settings: ExactSettings) {}

  term(expression: jsep.Expression): Term {
    const node = expression as jsep.CoreExpression;
    if (node.type === 'Identifier') return this.#name(node);
    if (node.type === 'Literal') return literal(node);
    if (node.type === 'CallExpression') return this.#call(node);
    if (node.type === 'UnaryExpression') return this.#unary(node);
    if (node.type === 'ConditionalExpression') return this.#choice(node);
    const isArithmetic =
      node.type === 'BinaryExpression' &&
      ![node.left, node.right].some((side) => typeof side.value === 'string');
    if (isArithmetic) return this.#binary(node);
    return { evaluate: compileNode(node, this.settings.scope), isReal: false };
  }

  #name(node: jsep.Identifier): Term {
    const { name } = node;
    const integer = this.settings.integer(name);
    if (integer) return { evaluate: integer, isReal: false };
    const evaluate = compileNode(node, this.settings.scope);
    if (typeof this.settings.scope.value(name) === 'function') return { evaluate, isReal: true };
    const value = evaluate();
    const coarseName = isCoarse(value) && Math.abs(value) <= 2 ** 64 ? name : undefined;
    return { evaluate, isReal: !Number.isSafeInteger(value), coarseName };
  }

  /** For an operation in floating point. */
  #rounded(value: Exact, operation: string, mayFit = true): number {
    const number = Number(value);
    if (typeof value === 'number' || !this.settings.isStrict) return number;
    if (mayFit && Number.isFinite(number) && BigInt(number) === value) return number;
    throw new RangeError(`"${operation}" would round ${value}, which is past 2^53. ${REMEDY}`);
  }

  #real({ evaluate, isReal }: Term, operation: string): () => number {
    return isReal ? (evaluate as () => number) : () => this.#rounded(evaluate(), operation);
  }

  #unary({ operator, argument }: jsep.UnaryExpression): Term {
    const term = this.term(argument);
    const { evaluate } = term;
    if (operator === '-') return { ...term, evaluate: () => -evaluate() };
    const apply = UNARY.get(operator);
    if (operator === '+' || !apply) return term;
    return { evaluate: () => apply(Number(evaluate())), isReal: false };
  }

  #choice({ test, consequent, alternate }: jsep.ConditionalExpression): Term {
    const [{ evaluate: holds }, yes, no] = [test, consequent, alternate].map((part) =>
      this.term(part),
    );
    return {
      evaluate: () => (holds() ? yes.evaluate() : no.evaluate()),
      isReal: yes.isReal && no.isReal,
      coarseName: yes.coarseName ?? no.coarseName,
    };
  }

  #operands(nodes: readonly jsep.Expression[]): Term[] {
    const terms = nodes.map((node) => this.term(node));
    const meetsFloat = terms.some(({ isReal, coarseName }) => isReal && coarseName === undefined);
    if (this.settings.isStrict && !meetsFloat) terms.forEach(refuseCoarse);
    return terms;
  }

  #binary({ operator, left, right }: jsep.BinaryExpression): Term {
    const sides = this.#operands([left, right]);
    const apply = BINARY.get(operator) ?? (() => NaN);
    const whole = WHOLE_OPERATORS.get(operator);
    const [first, second] = sides.map(({ evaluate }) => evaluate);
    if (!whole) {
      const isLogical = operator === '&&' || operator === '||';
      const evaluate = (): number => {
        const a = first();
        const b = second();
        if (typeof a === 'number' && typeof b === 'number') return apply(a, b);
        return isLogical ? apply(Number(a), Number(b)) : compare(operator, a, b);
      };
      return { evaluate, isReal: false };
    }
    const isOnBits = LOW_BITS.includes(operator) && operator !== '%';
    if (isOnBits || !sides.some(({ isReal }) => isReal))
      return this.#whole(operator, apply, whole, sides);
    const [a, b] = sides.map((side) => this.#real(side, operator));
    return { evaluate: () => apply(a(), b()), isReal: true };
  }

  #whole(
    operator: string,
    apply: (a: number, b: number) => number,
    whole: WholeOperator,
    [{ evaluate: first }, { evaluate: second }]: readonly Term[],
  ): Term {
    const needsLowBits = LOW_BITS.includes(operator);
    const evaluate = (): Exact => {
      const a = first();
      const b = second();
      const coarse = needsLowBits && (isCoarse(a) ? a : isCoarse(b) && b);
      if (coarse) {
        throw new RangeError(
          `"${operator}" needs the low bits of ${coarse}, a float past 2^53 that has lost them. ${REMEDY}`,
        );
      }
      if (typeof a === 'number' && typeof b === 'number') {
        const result = apply(a, b);
        if (!(Math.abs(result) > Number.MAX_SAFE_INTEGER)) return result;
      }
      return (
        applyWhole(whole, a, b) ??
        apply(this.#rounded(a, operator, false), this.#rounded(b, operator))
      );
    };
    return { evaluate, isReal: false };
  }

  #call({ callee, arguments: args }: jsep.CallExpression): Term {
    const { name } = callee as jsep.Identifier;
    const apply = FUNCTIONS.get(name) ?? (() => NaN);
    const [inner] = args as jsep.CoreExpression[];
    if (name === 'pow') {
      const [left, right] = args;
      return this.#binary({ type: 'BinaryExpression', operator: '**', left, right });
    }
    const quotient = WHOLE_QUOTIENTS.get(name);
    if (quotient && inner.type === 'BinaryExpression' && inner.operator === '/') {
      const sides = this.#operands([inner.left, inner.right]);
      return this.#whole('/', (a, b) => apply(a / b), quotient, sides);
    }
    const terms = this.#operands(args);
    const [{ evaluate: first }] = terms;
    if (name === 'f32') return { evaluate: () => toSingle(first()), isReal: true };
    const keepsWhole = KEEPING_WHOLE.get(name);
    if (!keepsWhole) {
      const only = this.#real(terms[0], name);
      return { evaluate: () => apply(only()), isReal: true };
    }
    const isReal = terms.every((term) => term.isReal) && !ROUNDINGS.includes(name);
    const evaluateOne = (): Exact => {
      const value = first();
      return typeof value === 'number' ? apply(value) : keepsWhole(value);
    };
    const evaluate = (): Exact => {
      const values = terms.map((term) => term.evaluate());
      return values.every((value) => typeof value === 'number')
        ? apply(...values)
        : keepsWhole(...values);
    };
    return { evaluate: terms.length === 1 ? evaluateOne : evaluate, isReal };
  }
}

const least = (...values: Exact[]): Exact =>
  values.reduce((a, b) => (Number.isNaN(b) || b < a ? b : a));
const greatest = (...values: Exact[]): Exact =>
  values.reduce((a, b) => (Number.isNaN(b) || b > a ? b : a));

/** For arguments among which is a `bigint`. */
const KEEPING_WHOLE = new Map<string, (...values: Exact[]) => Exact>([
  ...ROUNDINGS.map((name) => [name, (value: Exact) => value] as const),
  ['abs', (value) => (value < 0 ? -value : value)],
  ['sign', (value) => (value < 0 ? -1 : 1)],
  ['min', least],
  ['max', greatest],
  ['clamp', (value, low, high) => least(greatest(value, low), high)],
]);

/** Rounds once: a sticky bit stands for all that f64 would round away first. */
function toSingle(value: Exact): number {
  if (typeof value === 'number') return Math.fround(value);
  const size = value < 0n ? -value : value;
  const dropped = BigInt(size.toString(2).length - 40);
  const kept = size >> dropped;
  const sticky = kept << dropped === size ? kept : kept | 1n;
  return Math.sign(Number(value)) * Math.fround(Number(sticky << dropped));
}

function literal({ raw, value }: jsep.Literal): Term {
  const number = Number(value);
  const isWhole = /^\d+$/.test(raw) || (Number.isInteger(number) && number <= 2 ** 64);
  const exact = isWhole ? narrowed(BigInt(/^\d+$/.test(raw) ? raw : number)) : number;
  return { evaluate: () => exact, isReal: !isWhole };
}

/** Whether a valid expression has an operator that rounding would ruin. */
export const readsLowBits = (text: string): boolean => /[%^]|(?<![&|])[&|](?![&|])/.test(text);

/**
 * An expression that `compileExpression` accepts, with its whole numbers kept exact past 2^53.
 * Throws a `RangeError` where it cannot keep them.
 */
export function compileExact(text: string, settings: ExactSettings): () => Exact {
  return new ExactCompiler(settings).term(treeOf(text)).evaluate;
}
