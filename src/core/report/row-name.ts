import { plainText } from '../plain-text';
import type { Result, Row, RowName } from '../protocol/result';

/** `gate at token 3`, with no more parts than tell the row from the others. */
export function rowNamer(
  { rows }: Result,
  stepName = 'step',
): (row: RowName & Pick<Row, 'challenge'>) => string {
  const hasSteps = rows.some(({ step }) => step > 0);
  return ({ stage, tensor, step, arm, challenge }) => {
    if (challenge) return plainText(`the ${challenge.kind} "${tensor}"`);
    const name = stage === null || stage === tensor ? tensor : `${tensor} of stage ${stage}`;
    const when = hasSteps ? ` at ${stepName} ${step}` : '';
    return plainText(`${name}${when}${arm === undefined ? '' : ` in arm ${arm}`}`);
  };
}
