import { figureText } from '../protocol/number-text';
import type { Row } from '../protocol/result';

export const NO_FIGURE = '–';

/** Why a row's tensors could not be compared. Its figures are NaN then, though no value need be. */
export function whyUnmeasured({ relL1, cosine, missingFrom }: Row): string | undefined {
  if (relL1 !== 'NaN' || cosine !== undefined) return undefined;
  return missingFrom ? `missing from ${missingFrom}` : 'shapes differ';
}

/** A row's relative L1, or why it has none. */
export const errorText = (row: Row): string => whyUnmeasured(row) ?? figureText(row.relL1);
