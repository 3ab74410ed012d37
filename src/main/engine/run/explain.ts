import type { Finding, Row } from '../../../core/protocol/result';
import type { Judge, Judgement } from './judge';
import type { Attribution } from './origins';

/** A row of the result, with all that the run knows of it. */
export interface JudgedRow extends Judgement, Attribution {
  row: Row;
}

/** Findings on the rows, which are indexed like the result's. */
export function explainRows(_judge: Judge, rows: readonly JudgedRow[]): Promise<Finding[]> {
  const findings = rows.flatMap(({ check, nondeterministic, row }, index): Finding[] =>
    nondeterministic && row.verdict === 'fail'
      ? [
          {
            kind: 'nondeterministic',
            message: 'Identical runs give different bits.',
            stage: check.stage.spec.name,
            row: index,
          },
        ]
      : [],
  );
  return Promise.resolve(findings);
}
