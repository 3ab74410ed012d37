import {
  concretize,
  elemScalar,
  type ExpressionElem,
  type FunctionCallExpression,
  type Type,
} from 'wesl/core';
import { calleeOf, type Program } from '../parse';
import { typeText } from '../rewrite/place';
import { componentsOf, toWords } from '../rewrite/values';

/** The built-ins whose result can be NaN or infinite although their operands are not. */
const RISKY = new Set(
  `acos acosh asin atan2 atanh cos cosh cross degrees determinant distance dot exp exp2 fma
  inverseSqrt ldexp length log log2 mix normalize pow quantizeToF16 reflect refract sin sinh
  smoothstep sqrt tan tanh asinh subgroupAdd subgroupMul subgroupInclusiveAdd subgroupInclusiveMul
  subgroupExclusiveAdd subgroupExclusiveMul`.split(/\s+/),
);

export const ARITHMETIC = new Set(['+', '-', '*', '/', '%']);

const scalarOf = (type: Type): string | undefined => elemScalar(concretize(type))?.scalar;

export const isFloat = (type: Type): boolean => scalarOf(type)?.startsWith('f') ?? false;

/** The operands of an expression that can make a NaN or an infinity. */
export function riskyOperands(
  program: Program,
  node: ExpressionElem,
): ExpressionElem[] | undefined {
  if (node.kind === 'binary-expression') {
    const isRisky = ARITHMETIC.has(node.operator.value) && isFloat(program.typeOf(node));
    return isRisky ? [node.left, node.right] : undefined;
  }
  if (node.kind !== 'call-expression') return undefined;
  const callee = calleeOf(node);
  const declared = program.declarationOf(callee)?.kind;
  const name = callee.originalName;
  const type = program.typeOf(node);
  if (!declared && name === 'pack2x16float') return node.arguments;
  if (!declared && RISKY.has(name)) return isFloat(type) ? node.arguments : undefined;
  const constructs = declared ? declared === 'alias' : /^(f16|vec|mat)/.test(name);
  const narrows = node.arguments.some((value) =>
    /32$/.test(elemScalar(program.typeOf(value))?.scalar ?? ''),
  );
  return constructs && narrows && scalarOf(type) === 'f16' ? node.arguments : undefined;
}

/** WGSL leaves the result of `pow` open for a negative base, so no look at the result can tell. */
export const isPower = (program: Program, node: ExpressionElem): node is FunctionCallExpression =>
  node.kind === 'call-expression' &&
  calleeOf(node).originalName === 'pow' &&
  !program.declarationOf(calleeOf(node));

/** WGSL for whether a scalar, or any component of a vector, is below zero. */
export const anyNegative = (value: string, type: Type): string =>
  `any(${value} < ${typeText(type)}())`;

/** The floats in the result of a risky expression. Only `pack2x16float` has an integer result. */
export function floatsOf(value: string, type: Type): { value: string; type: Type } {
  if (isFloat(type)) return { value, type };
  const pair: Type = { kind: 'vector', size: 2, elem: { kind: 'scalar', scalar: 'f32' } };
  return { value: `unpack2x16float(${value})`, type: pair };
}

export const INFINITY_BITS = '0x7f800000u';

/** WGSL for the largest magnitude in a value, as f32 bits: `x != x` does not find a NaN. */
export function largestBits(value: string, type: Type): string {
  if (!isFloat(type)) return '0u';
  return toWords(value, componentsOf(type))
    .map((bits) => `(${bits} & 0x7fffffffu)`)
    .reduce((all, bits) => `max(${all}, ${bits})`);
}
