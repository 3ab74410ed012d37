import { DTYPES, isScalarDtype } from '../dtypes';
import { readBytes } from '../tensor/read';
import { elementCount, memoryTensor, type Tensor } from '../tensor/tensor';
import { cast } from '../tensor/views';
import type { Check } from './checks';
import { hostValue, type Value } from './graph';
import { forEachInRegion, regionShape } from './region';
import { moments } from './stage';

/** An earlier expectation on part of a buffer, and the reference that it was held to. */
export interface Patch {
  check: Check;
  reference: Value;
  /** What such a row ignores may be wrong too. */
  hasFailed: boolean;
}

/** What a buffer would hold had the stages before been right. */
export interface ReferenceInput {
  value: Value;
  /** Unset where references cover the whole buffer. Else all 1 if they cover every byte that a stage changed. */
  isComplete?: Value;
}

function isUsable({ check: { target, got }, reference }: Patch): boolean {
  const fitsType = isScalarDtype(got.dtype)
    ? DTYPES[got.dtype].kind !== 'int' || DTYPES[reference.dtype].kind !== 'block'
    : reference.dtype === got.dtype;
  return (
    target !== undefined &&
    fitsType &&
    elementCount(reference.shape) === elementCount(regionShape(target.region))
  );
}

const bufferAfter = ({ stage, target }: Check): Value =>
  stage.table.buffer(target?.slot.buffer ?? '', moments(stage).end);

/** What is known of a byte: nothing, its right value, or that a stage changed it beyond any reference. */
const BYTE = { unchecked: 0, covered: 1, changed: 2 } as const;

/** Overlays `reference` where the buffer still holds what it held when it was checked. */
async function overlay(
  { check, hasFailed }: Patch,
  [then, reference]: Tensor[],
  now: Uint8Array,
  patched: Uint8Array,
  covered: Uint8Array,
): Promise<void> {
  if (!check.target) return;
  const { slot, region } = check.target;
  const { blockElements, blockBytes } = DTYPES[slot.dtype];
  const [before, wanted] = [
    await readBytes(then),
    await readBytes(await cast(reference, slot.dtype)),
  ];
  const ignored = new Set<number>();
  for (const part of check.ignore)
    forEachInRegion(part, check.got.shape, (index) => ignored.add(index));
  let position = -1;
  forEachInRegion(region, slot.shape, (index) => {
    if (++position % blockElements !== 0) return;
    const at = slot.byteOffset + (index / blockElements) * blockBytes;
    for (let byte = at; byte < at + blockBytes; byte++) {
      if (before[byte] === now[byte]) continue;
      covered.fill(BYTE.changed, at, at + blockBytes);
      return;
    }
    if (hasFailed && ignored.has(position)) return;
    const from = (position / blockElements) * blockBytes;
    for (let byte = 0; byte < blockBytes; byte++) {
      covered[at + byte] = BYTE.covered;
      if (!ignored.has(position)) patched[at + byte] = wanted[from + byte];
    }
  });
}

/** `patches` are in order. `initial` is the buffer before any stage wrote to it. */
export function referenceInput(
  actual: Value,
  initial: Value,
  patches: readonly Patch[],
): ReferenceInput | undefined {
  const usable = patches.filter(isUsable);
  const whole = usable.findLast(
    ({ check }) => check.got.key === actual.key && check.ignore.length === 0,
  );
  if (whole) {
    const convert = async ([tensor]: Tensor[]): Promise<Tensor> =>
      memoryTensor(
        actual.name,
        actual.dtype,
        actual.shape,
        await readBytes(await cast(tensor, actual.dtype)),
      );
    return { value: hostValue(actual, 'as reference', [whole.reference], convert) };
  }
  if (usable.length === 0) return undefined;

  async function patch([current, start, ...rest]: Tensor[]): Promise<{
    patched: Uint8Array;
    isComplete: boolean;
  }> {
    const [now, untouched] = [await readBytes(current), await readBytes(start)];
    const [patched, covered] = [new Uint8Array(now), new Uint8Array(now.length)];
    for (const [index, each] of usable.entries())
      await overlay(each, rest.slice(2 * index), now, patched, covered);
    return {
      patched,
      isComplete: now.every(
        (byte, at) =>
          covered[at] === BYTE.covered ||
          (covered[at] === BYTE.unchecked && byte === untouched[at]),
      ),
    };
  }
  const inputs = [
    actual,
    initial,
    ...usable.flatMap(({ check, reference }) => [bufferAfter(check), reference]),
  ];
  const recipe = usable.map(({ check, hasFailed }) => [check.target, check.ignore, hasFailed]);
  const flag = { name: actual.name, dtype: 'u8', shape: [] } as const;
  return {
    value: hostValue(actual, ['patched', recipe], inputs, async (tensors) =>
      memoryTensor(actual.name, actual.dtype, actual.shape, (await patch(tensors)).patched),
    ),
    isComplete: hostValue(flag, ['covered', recipe], inputs, async (tensors) =>
      memoryTensor(
        flag.name,
        flag.dtype,
        flag.shape,
        Uint8Array.of(Number((await patch(tensors)).isComplete)),
      ),
    ),
  };
}
