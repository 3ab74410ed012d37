import { InputError } from '../../core/errors';
import { suggestName } from '../../core/nearest-name';
import type { Limits } from '../../core/protocol/limits';

/** JavaScript callers have no compiler, and a misspelt option must not weaken a check in silence. */
export function refuseUnknownKeys(options: object, known: readonly string[]): void {
  const stray = Object.keys(options).find((key) => !known.includes(key));
  if (stray === undefined) return;
  throw new InputError({ problem: `"${stray}" is no option`, remedy: suggestName(stray, known) });
}

export async function refuseBadLimits(limits: Limits = {}): Promise<void> {
  if (Object.keys(limits).length === 0) return;
  const { limitFields } = await import('../../core/case/schema/stage');
  refuseUnknownKeys(limits, Object.keys(limitFields.shape));
  const issue = limitFields.safeParse(limits).error?.issues[0];
  if (issue) throw new InputError({ place: issue.path.join('.'), problem: issue.message });
}
