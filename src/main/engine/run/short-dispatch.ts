import type { Check } from '../../../core/case/checks';
import { launchBehind, makeLaunch, outputOf, substitution } from '../../../core/case/graph';
import type { Dispatch, Launch, Value } from '../../../core/case/graph';
import { MARK } from '../../../core/compare/pair';
import { typedView } from '../../../core/dtypes/typed-view';
import { KernelscopeError } from '../../../core/errors';
import { readBytes, readValues } from '../../../core/tensor/read';
import { elementCount } from '../../../core/tensor/tensor';
import type { Size3 } from '../../../core/wgsl/reflect';
import type { Evaluation } from './evaluation';

export const SHARED_DISPATCH =
  'The reference has the same dispatch, and with one more workgroup it changes those values. If they are meant to stay, leave them out with "slice", or give a reference kernel "workgroups" of its own.';

async function countsOf(
  { workgroups }: Dispatch,
  { buffers }: Launch,
  evaluation: Evaluation,
): Promise<number[]> {
  if (Array.isArray(workgroups)) return workgroups;
  const { tensor } = await evaluation.one(buffers.get(workgroups.buffer) as Value);
  const bytes = (await readBytes(tensor)).subarray(workgroups.offset);
  return [...typedView(Uint32Array, bytes, 3)];
}

async function withMoreWorkgroups(
  reference: Value,
  launch: Launch,
  evaluation: Evaluation,
): Promise<Value> {
  const dispatches: Dispatch[] = [];
  for (const dispatch of launch.dispatches) {
    const counts = await countsOf(dispatch, launch, evaluation);
    const isUsed = (axis: number): boolean =>
      axis === 0 || counts[axis] !== 1 || dispatch.kernel.workgroupSize[axis] > 1;
    const workgroups = counts.map((count, axis) => count + Number(isUsed(axis))) as Size3;
    dispatches.push({ ...dispatch, workgroups });
  }
  const larger = makeLaunch({ ...launch, dispatches });
  const outputs = [...launch.outputs].map(
    ([name, { key }]) => [key, outputOf(larger, name)] as const,
  );
  return substitution(new Map(outputs), () => false)(reference);
}

/**
 * A reference kernel or arm inherits a dispatch that is too small, and in place no poison shows what both
 * leave out. Marks the elements, up to the last, that only a larger dispatch of it changes.
 */
export async function unreachedMarks(
  evaluation: Evaluation,
  { got, before }: Check,
  reference: Value,
): Promise<Uint8Array | undefined> {
  const other = launchBehind(reference);
  const count = elementCount(got.shape);
  if (!before || !other || count === 0 || elementCount(reference.shape) !== count) return undefined;
  const valuesOf = async (value: Value, from = 0, source = evaluation): Promise<Float64Array> =>
    readValues((await source.one(value)).tensor, from, count - from);
  const [[lastHeld], [lastWanted]] = [
    await valuesOf(before, count - 1),
    await valuesOf(reference, count - 1),
  ];
  if (lastHeld !== lastWanted) return undefined;

  let reached: Float64Array;
  try {
    const larger = await withMoreWorkgroups(reference, other, evaluation);
    reached = await valuesOf(larger, 0, evaluation.branch({ once: true }));
  } catch (error) {
    // The adapter may take no larger dispatch.
    if (error instanceof KernelscopeError && !evaluation.settings.signal.aborted) return undefined;
    throw error;
  }
  const [held, wanted] = [await valuesOf(before), await valuesOf(reference)];
  const marks = Uint8Array.from(held, (value, at) =>
    value === wanted[at] && value !== reached[at] ? MARK.unwritten : MARK.compared,
  );
  return marks.at(-1) === MARK.unwritten ? marks : undefined;
}
