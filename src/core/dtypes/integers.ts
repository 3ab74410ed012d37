import { InputError } from '../errors';
import { roundToEven } from './rounding';
import type { IntegerTraits } from './traits';
import { bytesOf, dataView, typedView, type ArrayKind } from './typed-view';

type Range = Pick<IntegerTraits, 'min' | 'max'>;
type Integers = Uint8Array | Int8Array | Uint16Array | Int16Array | Uint32Array | Int32Array;

const unsigned = (bits: bigint): Range => ({ min: 0n, max: 2n ** bits - 1n });
const signed = (bits: bigint): Range => ({
  min: -(2n ** (bits - 1n)),
  max: 2n ** (bits - 1n) - 1n,
});

function rounded(values: ArrayLike<number>, { min, max }: Range): Float64Array {
  // One past the largest is a power of two, so it is exact as a number where the largest is not.
  const [low, end] = [Number(min), Number(max + 1n)];
  const result = new Float64Array(values.length);
  for (let i = 0; i < result.length; i++) {
    result[i] = roundToEven(values[i]);
    if (!(result[i] >= low && result[i] < end)) {
      throw new InputError({ expected: `integers from ${min} to ${max}`, found: `${values[i]}` });
    }
  }
  return result;
}

function narrow(Kind: ArrayKind<Integers>, range: Range): IntegerTraits {
  return {
    kind: 'int',
    blockElements: 1,
    blockBytes: Kind.BYTES_PER_ELEMENT,
    ...range,
    decode: (bytes, target) => target.set(typedView(Kind, bytes, target.length)),
    encode(values) {
      const bytes = new Uint8Array(values.length * Kind.BYTES_PER_ELEMENT);
      typedView(Kind, bytes, values.length).set(rounded(values, range));
      return bytes;
    },
  };
}

function wide(range: Range): IntegerTraits {
  const isSigned = range.min < 0n;
  return {
    kind: 'int',
    blockElements: 1,
    blockBytes: 8,
    ...range,
    decode(bytes, target) {
      const view = dataView(bytes);
      for (let i = 0; i < target.length; i++) {
        const high = view.getInt32(8 * i + 4, true);
        target[i] = (isSigned ? high : high >>> 0) * 2 ** 32 + view.getUint32(8 * i, true);
      }
    },
    encode: (values) => bytesOf(BigUint64Array.from(rounded(values, range), BigInt)),
  };
}

export const INTEGERS = {
  bool: narrow(Uint8Array, unsigned(1n)),
  u8: narrow(Uint8Array, unsigned(8n)),
  i8: narrow(Int8Array, signed(8n)),
  u16: narrow(Uint16Array, unsigned(16n)),
  i16: narrow(Int16Array, signed(16n)),
  u32: narrow(Uint32Array, unsigned(32n)),
  i32: narrow(Int32Array, signed(32n)),
  u64: wide(unsigned(64n)),
  i64: wide(signed(64n)),
};
