import type jsep from 'jsep';
import { DTYPES, type Dtype } from '../dtypes';
import { compileNode, ExpressionError, treeOf, type Scope } from './expression';

const COMPARISONS = ['==', '!=', '<', '<=', '>', '>='];
const LOGICAL = ['&&', '||'];
/** These give 0 or 1 where all their operands do. */
const COMBINING = ['&', '|', '^', '*', 'min', 'max'];

/**
 * Whether a valid expression is true or false, and not a number that counts as true unless it is 0.
 * `dtypeOf` gives the type of a name that is a tensor.
 */
export function isCondition(text: string, dtypeOf: (name: string) => Dtype | undefined): boolean {
  function isFlag(expression: jsep.Expression): boolean {
    const node = expression as jsep.CoreExpression;
    const dtype = node.type === 'Identifier' ? dtypeOf(node.name) : undefined;
    return (dtype !== undefined && DTYPES[dtype].kind === 'int') || isTruth(node);
  }
  function isTruth(expression: jsep.Expression): boolean {
    const node = expression as jsep.CoreExpression;
    if (node.type === 'Identifier') return (dtypeOf(node.name) ?? 'bool') === 'bool';
    if (node.type === 'Literal') return [0, 1].includes(Number(node.value));
    if (node.type === 'UnaryExpression') return node.operator === '!';
    if (node.type === 'ConditionalExpression')
      return [node.consequent, node.alternate].every(isTruth);
    if (node.type === 'CallExpression') {
      const { name } = node.callee as jsep.Identifier;
      return COMBINING.includes(name) && node.arguments.every(isTruth);
    }
    if (node.type !== 'BinaryExpression') return false;
    const sides = [node.left, node.right];
    if (LOGICAL.includes(node.operator)) return sides.every(isFlag);
    return (
      COMPARISONS.includes(node.operator) ||
      (COMBINING.includes(node.operator) && sides.every(isTruth))
    );
  }
  return isTruth(treeOf(text));
}

/** Whether a setting gives true or false, as `false` and `N > 4` do and `0` does not. */
export function isBooleanSetting(setting: unknown, scope: Scope): boolean {
  function isBoolean(expression: jsep.Expression): boolean {
    const node = expression as jsep.CoreExpression;
    if (node.type === 'Identifier') return scope.isBoolean?.(node.name) === true;
    if (node.type === 'Literal') return typeof node.value === 'boolean';
    if (node.type === 'UnaryExpression') return node.operator === '!';
    if (node.type === 'ConditionalExpression')
      return isBoolean(compileNode(node.test, scope)() ? node.consequent : node.alternate);
    if (node.type !== 'BinaryExpression') return false;
    if (['&', '|', '^'].includes(node.operator)) return [node.left, node.right].every(isBoolean);
    return [...COMPARISONS, ...LOGICAL].includes(node.operator);
  }
  if (typeof setting !== 'string') return typeof setting === 'boolean';
  try {
    return isBoolean(treeOf(setting));
  } catch (error) {
    if (error instanceof ExpressionError) return false;
    throw error;
  }
}
