import jsep from 'jsep';
import { LRUCache } from 'lru-cache';
import { suggestName } from '../nearest-name';
import { byteLength, contiguousStrides, elementCount, type Tensor } from '../tensor/tensor';
import { unchained } from './comparison-chain';

const MAX_EXPRESSION_LENGTH = 2000;

export type TensorFacts = Pick<Tensor, 'dtype' | 'shape'> & { offset?: number };

/** What the names in an expression mean. A function is read anew at each evaluation. */
export interface Scope {
  value(name: string): number | string | (() => number) | undefined;
  tensor(name: string): TensorFacts | undefined;
  /** Whether the name is true or false, and so more than the 1 or 0 that is its value. */
  isBoolean?(name: string): boolean;
  /** For suggestions. */
  names(): string[];
}

/** The text is no expression, or names something that does not exist. */
export class ExpressionError extends Error {}

/** The text is an expression, though not the one that its author means. */
export class ChainedComparison extends ExpressionError {}

const bitwise =
  (operate: (a: bigint, b: bigint) => bigint) =>
  (a: number, b: number): number =>
    Number.isInteger(a) && Number.isInteger(b) ? Number(operate(BigInt(a), BigInt(b))) : NaN;

export const BINARY = new Map<string, (a: number, b: number) => number>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => a / b],
  ['%', (a, b) => a % b],
  ['**', (a, b) => a ** b],
  ['<<', (a, b) => a * 2 ** b],
  ['>>', (a, b) => Math.floor(a / 2 ** b)],
  ['&', bitwise((a, b) => a & b)],
  ['|', bitwise((a, b) => a | b)],
  ['^', bitwise((a, b) => a ^ b)],
  ['==', (a, b) => Number(a === b)],
  // Like every other comparison here, it is false for NaN.
  ['!=', (a, b) => Number(a < b || a > b)],
  ['<', (a, b) => Number(a < b)],
  ['<=', (a, b) => Number(a <= b)],
  ['>', (a, b) => Number(a > b)],
  ['>=', (a, b) => Number(a >= b)],
  ['&&', (a, b) => Number(Boolean(a) && Boolean(b))],
  ['||', (a, b) => Number(Boolean(a) || Boolean(b))],
]);

export const UNARY = new Map<string, (a: number) => number>([
  ['-', (a) => -a],
  ['+', (a) => a],
  ['!', (a) => Number(a === 0)],
]);

const {
  abs,
  ceil,
  cos,
  exp,
  floor,
  fround,
  log,
  log2,
  max,
  min,
  pow,
  round,
  sign,
  sin,
  sqrt,
  tan,
  tanh,
} = Math;
const clamp = (x: number, low: number, high: number): number => min(max(x, low), high);
export const FUNCTIONS = new Map<string, (...args: number[]) => number>([
  ...Object.entries({ abs, ceil, clamp, floor, max, min, round, sign, f32: fround }),
  ...Object.entries({ cos, exp, log, log2, pow, sin, sqrt, tan, tanh }),
]);

const CONSTANTS = new Map([
  ['pi', Math.PI],
  ['inf', Infinity],
  ['nan', NaN],
]);

type Evaluate = () => number;

/** A define such as `8u` stays text for the shader, and is a number all the same. */
const TYPED_LITERAL = /^(0x[\da-f]+)[iu]$|^(-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)[iufh]$/i;

function compileName(name: string, scope: Scope): Evaluate {
  const given = scope.value(name) ?? CONSTANTS.get(name);
  const digits = typeof given === 'string' && TYPED_LITERAL.exec(given)?.slice(1).join('');
  const value = digits ? Number(digits) : given;
  if (typeof value === 'function') return value;
  if (typeof value === 'number') return () => value;
  throw new ExpressionError(
    value === undefined
      ? `"${name}" is not defined. ${suggestName(name, scope.names())}`
      : `"${name}" is "${value}", which is no number.`,
  );
}

function tensorProperty(node: jsep.Expression, scope: Scope): number | readonly number[] {
  const { object, property, computed } = node as jsep.MemberExpression;
  if (node.type !== 'MemberExpression' || computed || object.type !== 'Identifier') {
    throw new ExpressionError('Only x.shape[i] and x.stride[i] take an index.');
  }
  const [name, key] = [object, property].map((part) => (part as jsep.Identifier).name);
  const tensor = scope.tensor(name);
  if (!tensor) throw new ExpressionError(`"${name}" is no tensor.`);
  const properties = new Map<string, number | readonly number[]>([
    ['shape', tensor.shape],
    ['stride', contiguousStrides(tensor.shape)],
    ['size', elementCount(tensor.shape)],
    ['bytes', byteLength(tensor)],
    ['offset', tensor.offset ?? 0],
  ]);
  const value = properties.get(key);
  if (value !== undefined) return value;
  throw new ExpressionError(`A tensor has no "${key}". ${suggestName(key, properties.keys())}`);
}

function compileMember(node: jsep.MemberExpression, scope: Scope): Evaluate {
  const property = tensorProperty(node.computed ? node.object : node, scope);
  if (typeof property === 'number' && !node.computed) return () => property;
  if (typeof property === 'number' || !node.computed) {
    throw new ExpressionError('shape and stride take an index, and nothing else does.');
  }
  const axis = compileNode(node.property, scope)();
  const value = Number.isInteger(axis) ? property.at(axis) : undefined;
  if (value !== undefined) return () => value;
  throw new ExpressionError(`There is no axis ${axis} in [${property.join(', ')}].`);
}

function compileCall({ callee, arguments: args }: jsep.CallExpression, scope: Scope): Evaluate {
  const name = callee.type === 'Identifier' ? (callee as jsep.Identifier).name : '';
  const apply = FUNCTIONS.get(name);
  if (!apply) {
    throw new ExpressionError(`"${name}" is no function. ${suggestName(name, FUNCTIONS.keys())}`);
  }
  const variadic = apply === min || apply === max;
  if (variadic ? args.length < 2 : args.length !== apply.length) {
    throw new ExpressionError(`${name} takes ${apply.length} arguments, not ${args.length}.`);
  }
  const operands = args.map((arg) => compileNode(arg, scope));
  const [first] = operands;
  if (operands.length === 1) return () => apply(first());
  return () => apply(...operands.map((operand) => operand()));
}

/** `TYPE == 'e4m3'`: the one use of a param that is a word. */
function compileWordTest(node: jsep.BinaryExpression, scope: Scope): Evaluate | undefined {
  const sides = [node.left, node.right] as jsep.CoreExpression[];
  const word = sides.find((side) => side.type === 'Literal' && typeof side.value === 'string');
  const name = sides.find((side) => side.type === 'Identifier')?.name;
  if (!word || name === undefined || !['==', '!='].includes(node.operator)) return undefined;
  const value = scope.value(name);
  if (typeof value !== 'string') {
    const number = compileName(name, scope)();
    throw new ExpressionError(`"${name}" is ${number}, which is no word.`);
  }
  const result = Number((value === word.value) === (node.operator === '=='));
  return () => result;
}

export function compileNode(expression: jsep.Expression, scope: Scope): Evaluate {
  const node = expression as jsep.CoreExpression;
  const compile = (child: jsep.Expression): Evaluate => compileNode(child, scope);
  if (node.type === 'Identifier') return compileName(node.name, scope);
  if (node.type === 'MemberExpression') return compileMember(node, scope);
  if (node.type === 'CallExpression') return compileCall(node, scope);
  if (node.type === 'Literal' && ['number', 'boolean'].includes(typeof node.value)) {
    const value = Number(node.value);
    return () => value;
  }
  if (node.type === 'ConditionalExpression') {
    const [test, whenTrue, whenFalse] = [node.test, node.consequent, node.alternate].map(compile);
    return () => (test() ? whenTrue() : whenFalse());
  }
  const unary = node.type === 'UnaryExpression' && UNARY.get(node.operator);
  if (unary) {
    const operand = compile(node.argument);
    return () => unary(operand());
  }
  const wordTest = node.type === 'BinaryExpression' && compileWordTest(node, scope);
  if (wordTest) return wordTest;
  const binary = node.type === 'BinaryExpression' && BINARY.get(node.operator);
  if (binary) {
    const [left, right] = [node.left, node.right].map(compile);
    return () => binary(left(), right());
  }
  throw new ExpressionError('It is not one arithmetic expression.');
}

function parse(text: string): jsep.Expression {
  if (text.length > MAX_EXPRESSION_LENGTH) {
    throw new ExpressionError(`It is longer than ${MAX_EXPRESSION_LENGTH} characters.`);
  }
  try {
    return jsep(text.replace(/\b0x[\da-f]+\b/gi, (hex) => String(BigInt(hex))));
  } catch (error) {
    const unclosed = text.split('(').length > text.split(')').length;
    const hint = unclosed ? ' Inside [ ] or { }, quote an expression that has a comma.' : '';
    throw new ExpressionError(`${(error as Error).message}.${hint}`);
  }
}

const parsed = new LRUCache<string, { tree: jsep.Expression; meant?: string }>({
  max: 4096,
  memoMethod: (text) => ({ tree: parse(text), meant: unchained(text) }),
});

export const treeOf = (text: string): jsep.Expression => parsed.memo(text).tree;

/** Parses the text, and never runs it as code. Every name is resolved before this returns. */
export function compileExpression(text: string, scope: Scope): Evaluate {
  const { tree, meant } = parsed.memo(text);
  // Names come first, since WGSL such as `vec2<f32>(1)` looks like a chain too.
  const evaluate = compileNode(tree, scope);
  if (meant === undefined) return evaluate;
  throw new ChainedComparison(`Comparisons do not chain: write ${meant}.`);
}

/** The value of the text if it is an expression in this scope, else the text itself. */
export function numberOrText(text: string, scope: Scope): number | string {
  try {
    return compileExpression(text, scope)();
  } catch (error) {
    if (error instanceof ExpressionError) return text;
    throw error;
  }
}

/** A scope in which `values` hide the names of `outer`. */
export function innerScope(
  outer: Scope,
  values: ReadonlyMap<string, ReturnType<Scope['value']>>,
): Scope {
  return {
    value: (name) => values.get(name) ?? outer.value(name),
    tensor: (name) => outer.tensor(name),
    isBoolean: (name) => values.get(name) === undefined && outer.isBoolean?.(name) === true,
    names: () => [...values.keys(), ...outer.names()],
  };
}

export const EMPTY_SCOPE: Scope = {
  value: () => undefined,
  tensor: () => undefined,
  names: () => [],
};
