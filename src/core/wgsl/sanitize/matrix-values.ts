import { elemScalar } from 'wesl/core';
import { forEachPart, matrixFits, type MatrixAccess } from '../rewrite/matrix-access';
import { placeText, type Place } from '../rewrite/place';
import { floatsOf, largestBits } from './arithmetic';

export const holdsFloats = ({ matrix }: MatrixAccess): boolean => matrix.component.startsWith('f');

/**
 * A matrix has no components to read, so they are read where it was loaded from or stored to. This
 * gives WGSL that raises `largest` to this invocation's share of their magnitudes, or nothing where
 * a component is wider than the array's scalars.
 */
export function scanMatrix(
  access: MatrixAccess,
  array: Place,
  largest: string,
): string | undefined {
  const { matrix, element, scalars, lineScalars } = access;
  const held = `${placeText(array)}[$first + $part / ${scalars}u]`;
  const scalar = scalars > 1 ? `${held}[$part % ${scalars}u]` : held;
  const isNarrow = elemScalar(element)?.scalar === 'f16';
  if (isNarrow && matrix.component === 'f32') return undefined;
  const { value, type } =
    matrix.component === 'f16' && !isNarrow
      ? floatsOf(`bitcast<u32>(${scalar})`, { kind: 'scalar', scalar: 'u32' })
      : {
          value: isNarrow ? `f32(${scalar})` : scalar,
          type: { kind: 'scalar', scalar: 'f32' } as const,
        };
  const raise = `${largest} = max(${largest}, ${largestBits(value, type)});`;
  return `if (${matrixFits(access)}) { ${forEachPart(access, lineScalars, raise)} }`;
}
