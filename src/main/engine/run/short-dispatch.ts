import type { Check } from '../../../core/case/checks';
import { launchBehind, makeLaunch, outputOf, substitution } from '../../../core/case/graph';
import type { Dispatch, Launch, Value } from '../../../core/case/graph';
import { MARK } from '../../../core/compare/pair';
import { KernelscopeError } from '../../../core/errors';
import { readValues } from '../../../core/tensor/read';
import { elementCount } from '../../../core/tensor/tensor';
import type { Size3 } from '../../../core/wgsl/reflect';
import type { Evaluation } from './evaluation';

/** One more workgroup of a kernel without a guard may store to the last element alone, by clamping. */
const MIN_TAIL = 2;

export const SHARED_DISPATCH =
  'The reference kernel has the same dispatch, and with one more workgroup it changes those values. If they are meant to stay, give it "workgroups" of its own.';

function grown({ workgroups, kernel }: Dispatch): Dispatch['workgroups'] {
  if (!Array.isArray(workgroups)) return workgroups;
  const isUsed = (count: number, axis: number): boolean =>
    axis === 0 || count !== 1 || kernel.workgroupSize[axis] > 1;
  return workgroups.map((count, axis) => count + Number(isUsed(count, axis))) as Size3;
}

function withMoreWorkgroups(reference: Value, launch: Launch): Value {
  const dispatches = launch.dispatches.map((each) => ({ ...each, workgroups: grown(each) }));
  const larger = makeLaunch({ ...launch, dispatches });
  const outputs = [...launch.outputs].map(
    ([name, { key }]) => [key, outputOf(larger, name)] as const,
  );
  return substitution(new Map(outputs), () => false)(reference);
}

/**
 * A reference kernel inherits a dispatch that is too small, and in place no poison shows what both
 * leave out. Marks the elements, up to the last, that only a larger dispatch of it changes.
 */
export async function unreachedMarks(
  evaluation: Evaluation,
  { got, before }: Check,
  reference: Value,
): Promise<Uint8Array | undefined> {
  const other = launchBehind(reference);
  const count = elementCount(got.shape);
  if (!before || !other) return undefined;
  if (count < MIN_TAIL || elementCount(reference.shape) !== count) return undefined;
  const valuesOf = async (value: Value, from = 0, source = evaluation): Promise<Float64Array> =>
    readValues((await source.one(value)).tensor, from, count - from);
  const [heldTail, wantedTail] = [
    await valuesOf(before, count - MIN_TAIL),
    await valuesOf(reference, count - MIN_TAIL),
  ];
  if (heldTail.some((value, at) => value !== wantedTail[at])) return undefined;

  let reached: Float64Array;
  try {
    reached = await valuesOf(
      withMoreWorkgroups(reference, other),
      0,
      evaluation.branch({ once: true }),
    );
  } catch (error) {
    // The adapter may take no larger dispatch.
    if (error instanceof KernelscopeError && !evaluation.settings.signal.aborted) return undefined;
    throw error;
  }
  const [held, wanted] = [await valuesOf(before), await valuesOf(reference)];
  const marks = Uint8Array.from(held, (value, at) =>
    value === wanted[at] && value !== reached[at] ? MARK.unwritten : MARK.compared,
  );
  return marks.subarray(-MIN_TAIL).every((mark) => mark === MARK.unwritten) ? marks : undefined;
}
