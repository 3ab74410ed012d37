import type { ExpressionElem, FunctionCallExpression, GlobalVarElem, Type } from 'wesl/core';
import { hasPadding, layoutOf } from '../layout';
import { calleeOf } from '../parse';
import type { Kernel } from './kernel';
import { isSubgroupMatrix, predeclaredName, templateOf, type MatrixType } from './matrix-types';
import { elementType, fixedLength } from './place';

export const isMatrixAccess = (builtin: string): boolean =>
  builtin === 'subgroupMatrixLoad' || builtin === 'subgroupMatrixStore';

/**
 * A load or store of a subgroup matrix. It covers `lines` rows or columns of an array, each `$stride`
 * elements after the last, from the element `$offset`. Added code finds these two in scope.
 */
export interface MatrixAccess {
  node: FunctionCallExpression;
  writes: boolean;
  matrix: MatrixType;
  isColumnMajor: boolean;
  /** With a `col_major` argument, offset and stride count components: four to a packed element. */
  perElement: number;
  element: Type;
  /** Of the array, in elements. */
  length: number;
  elementBytes: number;
  /** In one element. */
  scalars: number;
  lines: number;
  lineBytes: number;
  /** A line may end inside an element. */
  lineElements: number;
  lineScalars: number;
}

/** The `col_major` argument, which the newer overloads replace by a template argument. */
export const majorArgument = (node: FunctionCallExpression): ExpressionElem | undefined =>
  node.arguments.length > (calleeOf(node).originalName === 'subgroupMatrixStore' ? 4 : 3)
    ? node.arguments.at(-2)
    : undefined;

/** Nothing where the matrix or the array is unknown. The array lies in `variable`. */
export function matrixAccess(
  kernel: Kernel,
  node: FunctionCallExpression,
  variable: GlobalVarElem,
): MatrixAccess | undefined {
  const { program } = kernel;
  const writes = calleeOf(node).originalName === 'subgroupMatrixStore';
  const matrix = program.typeOf(writes ? node.arguments[2] : node);
  const pointer = program.typeOf(node.arguments[0]);
  const type = pointer.kind === 'ptr' ? pointer.elem : pointer;
  const layout = layoutOf(program, type);
  const length = fixedLength(type) ?? kernel.runtimeLength(variable);
  const flag = majorArgument(node);
  const major = flag
    ? program.constant(flag)
    : Number(predeclaredName(program, templateOf(node).at(-1)) === 'col_major');
  // The stride of a `vec3` is 12 bytes to Mesa, where its offset is 16: no rule can be relied on.
  if (!isSubgroupMatrix(matrix) || layout.kind !== 'array' || hasPadding(layout)) return undefined;
  if (length === undefined || major === undefined) return undefined;

  const [lines, across] = major ? [matrix.columns, matrix.rows] : [matrix.rows, matrix.columns];
  const componentBytes = Number(matrix.component.slice(1)) / 8;
  const element = elementType(type);
  const scalars = fixedLength(element) ?? 1;
  const lineBytes = across * componentBytes;
  return {
    node,
    writes,
    matrix,
    isColumnMajor: major !== 0,
    perElement: flag ? layout.stride / componentBytes : 1,
    element,
    length,
    elementBytes: layout.stride,
    scalars,
    lines,
    lineBytes,
    lineElements: Math.ceil(lineBytes / layout.stride),
    lineScalars: Math.ceil((lineBytes * scalars) / layout.stride),
  };
}

/** WGSL that is true where the lines are apart and within the array. No term of it can overflow. */
export function matrixFits({ length, lines, lineElements }: MatrixAccess): string {
  const room = length - lineElements;
  if (room < 0) return 'false';
  const ends = lines > 1 ? ` & ($stride <= (${room}u - $offset) / ${lines - 1}u)` : '';
  return `(($stride >= ${lineElements}u) & ($offset <= ${room}u)${ends})`;
}

/**
 * WGSL that deals `perLine` parts of each line out among the subgroup. `body` has `$part`, and
 * `$first`, the element at which its line starts.
 */
export const forEachPart = ({ lines }: MatrixAccess, perLine: number, body: string): string =>
  `for (var $n = $lane; $n < ${lines * perLine}u; $n += $lanes) {
    let $first = $offset + $n / ${perLine}u * $stride;
    let $part = $n % ${perLine}u;
    ${body}
  }`;
