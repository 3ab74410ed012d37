import { unravel } from '../compare/shapes';
import { storedValues } from '../compare/stored-value';
import { DTYPES } from '../dtypes';
import { InputError } from '../errors';
import type { CellDetail } from '../protocol/capture';
import { readBytes } from '../tensor/read';
import { elementCount, type Tensor } from '../tensor/tensor';
import { stridesOf } from '../tensor/views';
import { isBelow } from './plane';

export async function cellDetail(tensor: Tensor, flat: number): Promise<CellDetail> {
  const { name, dtype, shape, source } = tensor;
  if (!isBelow(flat, elementCount(shape))) {
    throw new InputError({ place: `tensor "${name}"`, problem: `it has no element ${flat}` });
  }
  const traits = DTYPES[dtype];
  const strides = stridesOf(tensor);
  const position = unravel(flat, shape).reduce((sum, at, axis) => sum + at * strides[axis], 0);
  const index = Math.floor(position / traits.blockElements);
  let byteOffset = (source.region?.offset ?? 0) + tensor.byteOffset + index * traits.blockBytes;
  const detail: Omit<CellDetail, 'stored'> = (await storedValues(tensor, flat, 1))[0];

  if (traits.kind === 'block') {
    const element = flat % traits.blockElements;
    const bytes = await readBytes(tensor, flat - element, traits.blockElements);
    detail.block = { ...traits.explain(bytes, element), index, element };
    byteOffset += detail.block.byte;
  } else if (traits.kind !== 'int') {
    const bits = BigInt(detail.bits ?? 0)
      .toString(2)
      .padStart(8 * traits.blockBytes, '0');
    detail.fields = [
      bits[0],
      bits.slice(1, -traits.mantissaBits),
      bits.slice(-traits.mantissaBits),
    ];
  }
  const file = source.region?.path ?? source.name;
  return {
    ...detail,
    stored: source.bytes ? null : { file, byteOffset, isInflated: !source.region },
  };
}
