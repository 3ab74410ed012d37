import type { Check } from '../../../core/case/checks';
import { passesOf } from '../../../core/case/passes';
import { broken, upheld } from '../../../core/compare/expectations';
import { fileName } from '../../../core/errors';
import type { Comparison } from '../../../core/protocol/result';
import { strayStores } from '../../../core/wgsl/sanitize/stores';
import { Relauncher } from '../rewritten/relauncher';
import type { Evaluation } from './evaluation';

/**
 * Whether a launch stores only inside its buffers. Marked bytes around a buffer could not tell:
 * drivers drop a store outside a binding even with WebGPU's own clamping turned off.
 */
export async function guardVerdict({ got }: Check, evaluation: Evaluation): Promise<Comparison> {
  if (got.source.kind !== 'launch') throw new RangeError('A guard needs a launch.');
  const passes = passesOf(got.source.launch);
  const relauncher = new Relauncher(evaluation);
  for (const pass of passes) {
    const dispatch = await relauncher.dispatchOf(pass);
    const finding = (await strayStores(dispatch, relauncher.relaunch(pass))).at(0);
    if (!finding) continue;
    const reason = `${fileName(finding.file)}:${finding.line}: ${finding.message}`;
    const verdict = finding.kind === 'note' ? 'vacuous' : 'fail';
    return { ...broken('guard', reason, passes.length, 1), verdict };
  }
  return upheld('guard', passes.length);
}
