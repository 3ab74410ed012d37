import { DTYPES, type Dtype } from '../dtypes';
import { readBytes, readValues } from '../tensor/read';
import { byteLength, elementCount, memoryTensor, type Tensor } from '../tensor/tensor';
import { MARK } from './pair';

/**
 * A tensor as two runs leave it that differ only in their poison. `twin` is unset where they
 * agree, which shows at once that everything was written and nothing depends on the poison.
 */
export interface Twins {
  tensor: Tensor;
  twin?: Tensor;
}

/** Every word of a buffer, in each of the two runs. The pairs differ in every byte. */
export function poisonWords(dtype: Dtype, isExtreme = false): [number, number] {
  const traits = DTYPES[dtype];
  // For floats of every width: huge and of either sign, or else tiny but normal, then NaN.
  if (traits.kind !== 'int') return isExtreme ? [0x7b7b7b7b, 0xfbfbfbfb] : [0x04a504a5, 0x7fff7fff];
  // Both ends of the range and opposite in every bit, so that min, max, and, or all show.
  return traits.min < 0n ? [0x80008000, 0x7fff7fff] : [0x00000001, 0xfffffffe];
}

export function poisonTwins({
  name,
  dtype,
  shape,
}: Pick<Tensor, 'name' | 'dtype' | 'shape'>): Twins {
  const size = byteLength({ dtype, shape });
  const [tensor, twin] = poisonWords(dtype).map((word) => {
    const { buffer } = new Uint32Array(Math.ceil(size / 4)).fill(word);
    return memoryTensor(name, dtype, shape, new Uint8Array(buffer, 0, size));
  });
  return { tensor, twin };
}

/** Marks an element that differs between the runs, and may only be nondeterministic. */
export const UNSETTLED = 0xff;

/** One mark for each element: `unwritten`, `readsOutput` where the NaN came through, or `UNSETTLED`. */
export async function poisonMarks(
  { tensor, twin = tensor }: Twins,
  blank: Twins,
): Promise<Uint8Array> {
  const { blockElements, blockBytes } = DTYPES[tensor.dtype];
  const [first, second, firstBlank, secondBlank] = await Promise.all(
    [tensor, twin, blank.tensor, blank.twin ?? blank.tensor].map((side) => readBytes(side)),
  );
  const [firstValues, secondValues] = await Promise.all(
    [tensor, twin].map((side) =>
      readValues(side, 0, undefined, new Float32Array(elementCount(side.shape))),
    ),
  );
  const marks = new Uint8Array(firstValues.length);
  for (let at = 0, start = 0; at < first.length; at += blockBytes, start += blockElements) {
    let differs = false;
    let isBlank = true;
    for (let byte = at; byte < at + blockBytes; byte++) {
      differs ||= first[byte] !== second[byte];
      isBlank &&= first[byte] === firstBlank[byte] && second[byte] === secondBlank[byte];
    }
    if (!differs) continue;
    const tookNan = Number.isFinite(firstValues[start]) && !Number.isFinite(secondValues[start]);
    const mark = isBlank ? MARK.unwritten : tookNan ? MARK.readsOutput : UNSETTLED;
    for (let index = start; index < start + blockElements; index++) marks[index] = mark;
  }
  return marks;
}
