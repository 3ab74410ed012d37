import type { Assessment } from '../../core/compare';
import type { Pair } from '../../core/compare/pair';
import { rowAllowances } from '../../core/diagnose/budget';
import { commonFactorNote } from '../../core/diagnose/common-factor';
import type { DiffResult } from '../../core/protocol/diff';
import { limitsAsFlags } from '../../core/protocol/limits-text';
import type { Finding } from '../../core/protocol/result';
import { assessPair } from './comparing';
import type { EngineContext } from './context';
import { pacer } from './pacer';

/** A passing diff never loads them. Asking the loader again for each row would be slow. */
let detectors: Promise<typeof import('../../core/diagnose')> | undefined;

/** Causes of the failing rows and notes on the passing ones. `pairs` is indexed like the rows. */
export async function diffCauses(
  context: EngineContext,
  { rows, details }: DiffResult,
  pairs: readonly (Pair | undefined)[],
  signal: AbortSignal,
  lane = 'diff',
): Promise<Finding[]> {
  const assess = (pair: Pair): Promise<Assessment> => assessPair(context, pair, signal);
  const failing = [...rows.keys()].filter((row) => pairs[row] && rows[row].verdict === 'fail');
  const allowances = rowAllowances(
    failing,
    details.map(({ row }) => row),
    (row) => pairs[row],
  );
  const step = pacer(context, { lane, label: 'causes', total: allowances.size }, signal);
  const findings: Finding[] = [];
  for (const [row, { verdict }] of rows.entries()) {
    const [pair, allowance] = [pairs[row], allowances.get(row)];
    if (pair && verdict === 'pass') {
      const { measurement } = await assess(pair);
      const message = measurement && commonFactorNote(measurement);
      if (message) findings.push({ kind: 'note', message, row });
    } else if (pair && allowance) {
      const { diagnose } = await (detectors ??= import('../../core/diagnose'));
      const causes = await diagnose({ pair, assess, spell: limitsAsFlags, signal, ...allowance });
      findings.push(...causes.map((cause) => ({ ...cause, row })));
      await step();
    }
  }
  return findings;
}
