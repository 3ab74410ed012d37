import {
  childElems,
  type AbstractElem,
  type ExpressionElem,
  type FunctionCallExpression,
  type StructType,
  type Type,
} from 'wesl/core';
import { calleeOf, type Program } from '../parse';

interface Shape {
  component: string;
  columns: number;
  rows: number;
}

/** The parser has no such kind. A struct without members prints by its name, and holds no scalar. */
export type MatrixType = StructType & Shape;

export const isSubgroupMatrix = (type: Type): type is MatrixType => 'component' in type;

function matrixType(name: string, { component, columns, rows }: Partial<Shape>): Type {
  if (!component || !columns || !rows) return { kind: 'unknown' };
  const text = `${name}<${component}, ${columns}, ${rows}>`;
  const type: MatrixType = { kind: 'struct', name: text, members: [], component, columns, rows };
  return type;
}

export const templateOf = (call: FunctionCallExpression): ExpressionElem[] =>
  call.templateArgs ?? (call.function.kind === 'type' ? call.function.templateParams : []) ?? [];

/** The predeclared name that a template argument stands for, such as `u8` or `col_major`. */
export function predeclaredName(program: Program, node?: ExpressionElem): string | undefined {
  if (node?.kind !== 'ref' && node?.kind !== 'type') return undefined;
  const name = node.kind === 'ref' ? node.ident : node.name;
  const declaration = program.declarationOf(name);
  if (!declaration) return name.originalName;
  return declaration.kind === 'alias' ? predeclaredName(program, declaration.typeRef) : undefined;
}

function writtenType(program: Program, node: AbstractElem): Type | undefined {
  if (node.kind !== 'type' || !node.name.originalName.startsWith('subgroup_matrix_')) return;
  if (program.declarationOf(node.name)) return undefined;
  const [component, ...sizes] = node.templateParams ?? [];
  const [columns, rows] = sizes.map((size) => program.constant(size));
  const shape = { component: predeclaredName(program, component), columns, rows };
  return matrixType(node.name.originalName, shape);
}

function resultType(program: Program, node: AbstractElem): Type | undefined {
  if (node.kind !== 'call-expression' || program.declarationOf(calleeOf(node))) return undefined;
  const name = calleeOf(node).originalName;
  const template = templateOf(node).at(0);
  const operand = (index: number): Type => program.typeOf(node.arguments[index]);
  if (name.startsWith('subgroup_matrix_')) return writtenType(program, node.function);
  if (name === 'subgroupMatrixLoad') return template && program.typeOf(template);
  if (name === 'subgroupMatrixMultiplyAccumulate') return operand(2);
  if (name.startsWith('subgroupMatrixScalar')) return operand(0);
  if (name !== 'subgroupMatrixMultiply') return undefined;
  const [left, right] = [operand(0), operand(1)];
  if (!isSubgroupMatrix(left) || !isSubgroupMatrix(right)) return undefined;
  const component = predeclaredName(program, template);
  const shape = { component, columns: right.columns, rows: left.rows };
  return matrixType('subgroup_matrix_result', shape);
}

/**
 * Gives the parser the types of subgroup matrices where they are written or made. It then follows
 * them through aliases, arrays, pointers and calls. Nothing must have asked for a type before.
 */
export function typeMatrices(program: Program): void {
  if (!program.shader.text.includes('subgroup_matrix_')) return;
  for (const find of [writtenType, resultType]) {
    const visit = (node: AbstractElem): void => {
      childElems(node).forEach(visit);
      const type = find(program, node);
      if (type) program.context.bindings.expressionTypes.set(node as ExpressionElem, type);
    };
    program.declarations.forEach(visit);
  }
}
