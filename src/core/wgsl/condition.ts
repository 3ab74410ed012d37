import { DirectiveError, NAME, type Macros } from './macros';

const TOKEN = /\p{XID_Continue}+|&&|\|\||<<|>>|[=!<>]=|\S/gu;
const INTEGER = /^(0x[\da-f]+|\d+)[iu]?$/i;
const MAX_NESTING = 200;

type Operator = (left: number, right: number) => number | boolean;

/** Loosest first, as in C. Division by zero gives 0, so that `N != 0 && M / N` needs no care. */
const LEVELS: Record<string, Operator>[] = [
  { '||': (a, b) => a !== 0 || b !== 0 },
  { '&&': (a, b) => a !== 0 && b !== 0 },
  { '|': (a, b) => a | b },
  { '^': (a, b) => a ^ b },
  { '&': (a, b) => a & b },
  { '==': (a, b) => a === b, '!=': (a, b) => a !== b },
  { '<': (a, b) => a < b, '>': (a, b) => a > b, '<=': (a, b) => a <= b, '>=': (a, b) => a >= b },
  { '<<': (a, b) => a << b, '>>': (a, b) => a >> b },
  { '+': (a, b) => a + b, '-': (a, b) => a - b },
  { '*': (a, b) => a * b, '/': (a, b) => b && Math.trunc(a / b), '%': (a, b) => b && a % b },
];

const BINARY = new Map(
  LEVELS.flatMap((operators, level) =>
    Object.entries(operators).map(([token, apply]) => [token, { level, apply }] as const),
  ),
);

const UNARY = new Map<string, (value: number) => number>([
  ['!', (value) => Number(value === 0)],
  ['-', (value) => -value],
  ['+', (value) => value],
  ['~', (value) => ~value],
]);

/** The value of an `#if` line. An empty macro counts as 1, and an unknown one as 0. */
export function evaluateCondition(text: string, macros: Macros, outerNesting = 0): number {
  const tokens = text.match(TOKEN) ?? [];
  macros.budget.spend(16 * tokens.length);
  let next = 0;

  function fail(expected: string): never {
    const found = next < tokens.length ? `"${tokens[next]}"` : 'its end';
    throw new DirectiveError(`In the condition "${text}": expected ${expected}, found ${found}.`);
  }

  function accept(token: string): boolean {
    if (tokens[next] !== token) return false;
    next++;
    return true;
  }

  function defined(): number {
    const bracketed = accept('(');
    if (!NAME.test(tokens[next] ?? '')) fail('a name');
    const value = macros.test(tokens[next++]);
    if (bracketed && !accept(')')) fail('")"');
    return Number(value !== undefined);
  }

  function named(name: string, nesting: number): number {
    if (name === 'true' || name === 'false') return Number(name === 'true');
    const value = macros.test(name);
    if (value === undefined) return 0;
    return value === '' ? 1 : macros.within(name, () => evaluateCondition(value, macros, nesting));
  }

  function operand(nesting: number): number {
    if (nesting > MAX_NESTING) {
      throw new DirectiveError(`The condition nests deeper than the limit of ${MAX_NESTING}.`);
    }
    if (accept('defined')) return defined();
    if (accept('(')) {
      const value = binary(0, nesting + 1);
      return accept(')') ? value : fail('")"');
    }
    const token = tokens[next] ?? '';
    const unary = UNARY.get(token);
    const digits = INTEGER.exec(token)?.[1];
    if (!unary && !digits && !NAME.test(token)) fail('an integer or a name');
    next++;
    if (unary) return unary(operand(nesting + 1));
    return digits ? Number(digits) : named(token, nesting + 1);
  }

  function binary(loosest: number, nesting: number): number {
    let value = operand(nesting);
    for (;;) {
      const operator = BINARY.get(tokens[next]);
      if (!operator || operator.level < loosest) return value;
      next++;
      value = Number(operator.apply(value, binary(operator.level + 1, nesting + 1)));
    }
  }

  const value = binary(0, outerNesting);
  return next < tokens.length ? fail('an operator') : value;
}
