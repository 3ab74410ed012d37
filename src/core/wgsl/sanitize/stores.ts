import type { Finding } from '../../protocol/result';
import { product, type Dispatch } from '../rewrite/kernel';
import type { Relaunch } from '../rewrite/records';
import { Sanitizer, type SanitizerFinding } from '.';

const isStore = (finding: Finding): boolean =>
  finding.kind === 'out-of-bounds' && !(finding as SanitizerFinding).subject.startsWith('reads');

/** The stores that are out of bounds, or else a note on each place that could not be checked. */
export async function strayStores(
  dispatch: Dispatch,
  relaunch: Relaunch,
): Promise<SanitizerFinding[]> {
  if (product(dispatch.workgroups) === 0) return [];
  const findings = await new Sanitizer(dispatch).run(relaunch, (finding) => !isStore(finding));
  return [...findings.filter(isStore), ...findings.filter(({ kind }) => kind === 'note')];
}
