import { DTYPES } from '../dtypes';
import type { StoredValue } from '../protocol/detail';
import { valueText } from '../protocol/number-text';
import { toFigure } from '../protocol/result';
import { readBigInts, readBytes, readValues } from '../tensor/read';
import { memoryTensor, type Tensor } from '../tensor/tensor';

const hexByte = (byte: number): string => byte.toString(16).padStart(2, '0');

export async function storedValues(
  tensor: Tensor,
  start: number,
  count: number,
): Promise<StoredValue[]> {
  const { kind, blockBytes } = DTYPES[tensor.dtype];
  const bytes = kind === 'block' ? null : await readBytes(tensor, start, count);
  const excerpt = bytes && memoryTensor(tensor.name, tensor.dtype, [count], bytes);
  const values = await (excerpt ? readValues(excerpt) : readValues(tensor, start, count));
  const integers = excerpt && kind === 'int' ? await readBigInts(excerpt) : null;
  return Array.from(values, (value, at) => {
    const own = bytes?.subarray(at * blockBytes, (at + 1) * blockBytes);
    return {
      value: toFigure(value),
      text: integers ? String(integers[at]) : valueText(value),
      bits: own ? `0x${Array.from(own, hexByte).reverse().join('')}` : null,
    };
  });
}
