import { DTYPES, type Dtype } from '../dtypes';
import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { byteLength, describeType, type Tensor } from '../tensor/tensor';
import { checkFits, checkShape } from './checks';

/** How to read a file that has no header. */
export interface RawFormat {
  dtype: Dtype;
  /** Unset: one axis that takes all of the data. */
  shape?: readonly number[];
  /** Bytes to skip. */
  offset?: number;
}

/** The byte count is all that can be checked, so it must be exact. */
export function rawTensor(source: ByteSource, { dtype, shape, offset = 0 }: RawFormat): Tensor {
  checkFits(source, 'offset', 0, offset);
  const { blockElements, blockBytes } = DTYPES[dtype];
  const dataBytes = source.size - offset;
  const flat = [Math.floor(dataBytes / blockBytes) * blockElements];
  const type = { dtype, shape: checkShape(source, '', shape ?? flat) };
  if (byteLength(type) === dataBytes) return { name: '', ...type, source, byteOffset: offset };
  throw new InputError({
    file: source.name,
    expected: shape
      ? `${byteLength(type)} bytes for ${describeType(type)}`
      : `a multiple of ${blockBytes} bytes for ${dtype}`,
    found: `${dataBytes} bytes${offset > 0 ? ` after offset ${offset}` : ''}`,
    remedy: 'Check the type, the shape and the offset.',
  });
}
