import type { Check, Test } from '../../../core/case/checks';
import { passesOf } from '../../../core/case/passes';
import { broken, upheld } from '../../../core/compare/expectations';
import { fileName } from '../../../core/errors';
import type { Comparison } from '../../../core/protocol/result';
import { product } from '../../../core/wgsl/rewrite/kernel';
import { strayStores } from '../../../core/wgsl/sanitize/stores';
import { Relauncher } from '../rewritten/relauncher';
import type { Evaluation } from './evaluation';

/**
 * Whether a launch stores only inside its buffers. Marked bytes around a buffer could not tell:
 * drivers drop a store outside a binding even with WebGPU's own clamping turned off.
 */
export async function guardVerdict(
  { got }: Check,
  { mayBeEmpty }: Extract<Test, { kind: 'guard' }>,
  evaluation: Evaluation,
): Promise<Comparison> {
  if (got.source.kind !== 'launch') throw new RangeError('A guard needs a launch.');
  const passes = passesOf(got.source.launch);
  const relauncher = new Relauncher(evaluation);
  let isEmpty = true;
  for (const pass of passes) {
    const dispatch = await relauncher.dispatchOf(pass);
    isEmpty &&= product(dispatch.workgroups) === 0;
    const finding = (await strayStores(dispatch, relauncher.relaunch(pass))).at(0);
    if (!finding) continue;
    const reason = `${fileName(finding.file)}:${finding.line}: ${finding.message}`;
    const verdict = finding.kind === 'note' ? 'vacuous' : 'fail';
    return { ...broken('guard', reason, passes.length, 1), verdict };
  }
  if (!isEmpty || mayBeEmpty) return upheld('guard', passes.length);
  const reason =
    'The stage dispatches no workgroup, so nothing could store. If that is meant, add an "untouched" row for its output.';
  return { ...upheld('guard', passes.length), verdict: 'vacuous', reason };
}
