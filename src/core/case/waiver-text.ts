import { stringify } from 'yaml';
import type { FaultName } from '../protocol/mutate';

/** One item for a case's `waive` list. `file` is relative to the case, with forward slashes. */
export function waiverText(file: string, fault: FaultName, reason: string): string {
  const { replace, occurrence } = fault;
  const waiver = {
    kind: 'mutant',
    file,
    in: fault.in,
    replace,
    with: fault.with,
    occurrence: occurrence > 1 ? occurrence : undefined,
    reason,
  };
  return stringify([waiver], { lineWidth: 0, singleQuote: true }).trimEnd();
}
