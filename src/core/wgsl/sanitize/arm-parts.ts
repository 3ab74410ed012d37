import type { ExpressionElem } from 'wesl/core';
import { calleeOf, type Program } from '../parse';
import { fixedLength } from '../rewrite/place';

/** An expression that gives some components of a vector, and no others. */
export interface ArmPart {
  node: ExpressionElem;
  /** As a swizzle. */
  components: string;
}

/** With one argument a constructor repeats or converts it, and so has no parts. */
function constructorArguments(program: Program, node: ExpressionElem): ExpressionElem[] {
  if (node.kind === 'parenthesized-expression')
    return constructorArguments(program, node.expression);
  if (node.kind !== 'call-expression' || node.arguments.length < 2) return [];
  const callee = calleeOf(node);
  const declared = program.declarationOf(callee);
  const constructs = declared ? declared.kind === 'alias' : /^vec[234]/.test(callee.originalName);
  return constructs ? node.arguments : [];
}

/** Splits a vector that has these components into the arguments of its constructors. */
export function armParts(program: Program, node: ExpressionElem, components: string): ArmPart[] {
  const values = constructorArguments(program, node);
  const sizes = values.map((value) => {
    const type = program.typeOf(value);
    return type.kind === 'scalar' ? 1 : (fixedLength(type) ?? NaN);
  });
  if (sizes.reduce((sum, size) => sum + size, 0) !== components.length)
    return [{ node, components }];
  let end = 0;
  return values.flatMap((value, index) =>
    armParts(program, value, components.slice(end, (end += sizes[index]))),
  );
}
