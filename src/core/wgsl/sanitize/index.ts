import { Kernel, type Dispatch } from '../rewrite/kernel';
import type { Relaunch } from '../rewrite/records';
import { MemoryChecks } from './checks';
import { distinct, type SanitizerFinding } from './findings';
import { NonFiniteSearch } from './non-finite';

export { distinct, type SanitizerFinding };

/** The other two kinds are legal WGSL. */
export const isFault = ({ kind }: SanitizerFinding): boolean =>
  kind === 'out-of-bounds' || kind === 'race';

/** Runs one dispatch again with checks written into it. What it could not check becomes a note. */
export async function sanitize(
  dispatch: Dispatch,
  relaunch: Relaunch,
  isWaived: (finding: SanitizerFinding) => boolean,
): Promise<SanitizerFinding[]> {
  const kernel = new Kernel(dispatch);
  const checks = new MemoryChecks(kernel);
  const fails = (finding: SanitizerFinding): boolean => isFault(finding) && !isWaived(finding);
  const { findings, sawNonFinite } = await checks.search(relaunch, fails);
  return distinct([
    ...findings,
    ...(sawNonFinite ? await new NonFiniteSearch(kernel).search(relaunch) : []),
    ...checks.gaps.map((gap) => ({ kind: 'note' as const, ...gap })),
  ]);
}
