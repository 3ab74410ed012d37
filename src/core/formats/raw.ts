import { DTYPES, type Dtype } from '../dtypes';
import { InputError } from '../errors';
import type { ByteSource } from '../tensor/byte-source';
import { byteLength, describeType, elementCount, type Tensor } from '../tensor/tensor';
import { checkFits, checkShape } from './checks';

/** How to read a file that has no header. */
export interface RawFormat {
  dtype: Dtype;
  /** One size may be -1, which takes what is left. Unset: `[-1]`. */
  shape?: readonly number[];
  /** Bytes to skip. */
  offset?: number;
}

/** The byte count is all that can be checked, so it must be exact. */
export function rawTensor(
  source: ByteSource,
  { dtype, shape = [-1], offset = 0 }: RawFormat,
): Tensor {
  checkFits(source, 'offset', 0, offset);
  const { blockElements, blockBytes } = DTYPES[dtype];
  const dataBytes = source.size - offset;
  const count = Math.floor(dataBytes / blockBytes) * blockElements;
  const free = shape.indexOf(-1);
  const known = checkShape(source, '', free < 0 ? shape : shape.with(free, 1));
  const rest = Math.floor(count / elementCount(known)) || 0;
  const type = { dtype, shape: free < 0 ? known : known.with(free, rest) };
  if (byteLength(type) === dataBytes) return { name: '', ...type, source, byteOffset: offset };
  const size = `${byteLength({ dtype, shape: known })} bytes for ${describeType({ dtype, shape })}`;
  throw new InputError({
    file: source.name,
    expected: free < 0 ? size : `a multiple of ${size}`,
    found: `${dataBytes} bytes${offset > 0 ? ` after offset ${offset}` : ''}`,
    remedy: 'Check the type, the shape and the offset.',
  });
}

function wholeNumber(place: string, text: string): number {
  if (/^(\d{1,15}|0x[\da-f]{1,12})$/i.test(text)) return Number(text);
  throw new InputError({ place, expected: 'a whole number', found: `"${text}"` });
}

/** From what someone typed, such as `32,4096`, `(-1, 8)` or `4x8`, and `128` or `0x80`. */
export function parseRawFormat(dtype: Dtype, shape = '', offset = ''): RawFormat {
  const sizes = shape.split(/[\s,x×()[\]]+/).filter(Boolean);
  return {
    dtype,
    shape:
      sizes.length > 0
        ? sizes.map((size) => (size === '-1' ? -1 : wholeNumber('shape', size)))
        : undefined,
    offset: offset.trim() === '' ? undefined : wholeNumber('offset', offset.trim()),
  };
}
