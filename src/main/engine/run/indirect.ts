import { checkAdapterLimits } from '../../../core/case/adapter-limits';
import type { Launch, Value } from '../../../core/case/graph';
import { passesOf } from '../../../core/case/passes';
import { dataView } from '../../../core/dtypes/typed-view';
import { KernelscopeError } from '../../../core/errors';
import { readBytes } from '../../../core/tensor/read';
import type { Tensor } from '../../../core/tensor/tensor';
import type { Size3 } from '../../../core/wgsl/reflect';
import { Runners } from '../gpu/runners';
import type { Evaluation } from './evaluation';

/** The value that holds a pass's counts, where it is indirect. */
function countsOf({ dispatches: [{ workgroups }], buffers }: Launch): Value | undefined {
  return Array.isArray(workgroups) ? undefined : buffers.get(workgroups.buffer);
}

/**
 * The size of a pass's dispatch. Refuses indirect counts over the adapter's limit, since the device
 * would drop that dispatch without a word.
 */
export async function workgroupsOf(pass: Launch, evaluation: Evaluation): Promise<Size3> {
  const [dispatch] = pass.dispatches;
  const { workgroups } = dispatch;
  if (Array.isArray(workgroups)) return workgroups;
  const read = async (tensor: Tensor): Promise<Size3> => {
    const view = dataView(await readBytes(tensor));
    return [0, 4, 8].map((at) => view.getUint32(workgroups.offset + at, true)) as Size3;
  };
  const { context, settings } = evaluation;
  const { tensor, twin = tensor } = await evaluation.one(countsOf(pass) as Value);
  const [counts, again] = [await read(tensor), await read(twin)];
  const adapter = await context.service(settings.runners ?? Runners).adapter(pass.adapter);
  try {
    for (const size of [counts, again])
      checkAdapterLimits({ ...pass, dispatches: [{ ...dispatch, workgroups: size }] }, adapter);
  } catch (error) {
    if (!(error instanceof KernelscopeError)) throw error;
    const [finding] = error.findings;
    const found =
      String(counts) === String(again)
        ? `are [${counts.join(', ')}]`
        : 'are not all written, or differ between runs';
    const step = pass.step > 0 ? ` at step ${pass.step}` : '';
    const message = `${finding.message} Its indirect counts in "${workgroups.buffer}"${step} ${found}.`;
    throw new KernelscopeError({ ...finding, message });
  }
  return counts;
}

/** Refuses indirect counts over the limit. `isWanted` picks the values that are worth computing. */
export async function checkIndirectCounts(
  launches: readonly Launch[],
  evaluation: Evaluation,
  isWanted: (counts: Value) => boolean = () => true,
): Promise<void> {
  const passes = launches
    .filter(({ dispatches }) => dispatches.some(({ workgroups }) => !Array.isArray(workgroups)))
    .flatMap(passesOf)
    .flatMap((pass) => {
      const counts = countsOf(pass);
      return counts && isWanted(counts) ? [{ pass, counts }] : [];
    });
  if (passes.length === 0) return;
  await evaluation.evaluate(passes.map(({ counts }) => counts));
  for (const { pass } of passes) await workgroupsOf(pass, evaluation);
}
