/** A `bigint` only past 2^53, so that ordinary values cost what numbers do. */
export type Exact = number | bigint;

/** Past this many bits a result is left to floating point, so that `2 ** x` stays small. */
const MAX_BITS = 1024;
const MAX_SAFE = BigInt(Number.MAX_SAFE_INTEGER);
const LIMIT = 1n << BigInt(MAX_BITS);

export const narrowed = (value: bigint): Exact =>
  value >= -MAX_SAFE && value <= MAX_SAFE ? Number(value) : value;

const isWhole = (value: Exact): boolean => typeof value === 'bigint' || Number.isSafeInteger(value);

/** A number this large may be what is left of a longer one. */
export const isCoarse = (value: Exact): boolean =>
  typeof value === 'number' && Number.isInteger(value) && !Number.isSafeInteger(value);

function floorDivide(a: bigint, b: bigint): bigint {
  const quotient = a / b;
  return a % b !== 0n && a < 0n !== b < 0n ? quotient - 1n : quotient;
}

const isShift = (count: bigint): boolean => count >= 0n && count <= MAX_BITS;

/** Undefined where the result is no whole number. */
export type WholeOperator = (a: bigint, b: bigint) => bigint | undefined;

export const WHOLE_OPERATORS = new Map<string, WholeOperator>([
  ['+', (a, b) => a + b],
  ['-', (a, b) => a - b],
  ['*', (a, b) => a * b],
  ['/', (a, b) => (b !== 0n && a % b === 0n ? a / b : undefined)],
  ['%', (a, b) => (b === 0n ? undefined : a % b)],
  ['**', (a, b) => (isShift(b) && Number.isFinite(Number(a) ** Number(b)) ? a ** b : undefined)],
  ['<<', (a, b) => (isShift(b) ? a << b : undefined)],
  ['>>', (a, b) => (b >= 0n ? a >> b : undefined)],
  ['&', (a, b) => a & b],
  ['|', (a, b) => a | b],
  ['^', (a, b) => a ^ b],
]);

/** `floor(a / b)` and `ceil(a / b)`. */
export const WHOLE_QUOTIENTS = new Map<string, WholeOperator>([
  ['floor', (a, b) => (b === 0n ? undefined : floorDivide(a, b))],
  ['ceil', (a, b) => (b === 0n ? undefined : -floorDivide(-a, b))],
]);

/** Undefined where an operand or the result is no whole number, or is too long. */
export function applyWhole(operate: WholeOperator, a: Exact, b: Exact): Exact | undefined {
  const result = isWhole(a) && isWhole(b) ? operate(BigInt(a), BigInt(b)) : undefined;
  return result !== undefined && result < LIMIT && result > -LIMIT ? narrowed(result) : undefined;
}
