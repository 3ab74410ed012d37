import { DTYPES } from '../dtypes';
import type { StoredValue } from '../protocol/detail';
import { valueText } from '../protocol/number-text';
import { toFigure } from '../protocol/result';
import { readBigInts, readBytes, readValues } from '../tensor/read';
import type { Tensor } from '../tensor/tensor';

const hexByte = (byte: number): string => byte.toString(16).padStart(2, '0');

export async function storedValue(tensor: Tensor, flat: number): Promise<StoredValue> {
  const { kind } = DTYPES[tensor.dtype];
  const [value] = await readValues(tensor, flat, 1);
  const bytes = kind === 'block' ? null : await readBytes(tensor, flat, 1);
  return {
    value: toFigure(value),
    text: kind === 'int' ? String((await readBigInts(tensor, flat, 1))[0]) : valueText(value),
    bits: bytes && `0x${Array.from(bytes, hexByte).reverse().join('')}`,
  };
}
