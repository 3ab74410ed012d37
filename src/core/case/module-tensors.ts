import { DTYPES, isScalarDtype, type Dtype } from '../dtypes';
import { bytesOf, typedView } from '../dtypes/typed-view';
import { byteLength, describeType, elementCount } from '../tensor/tensor';

type NumberArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array;

/** A tensor as a case's module gets it, in C order. */
export interface ModuleTensor {
  dtype: Dtype;
  shape: readonly number[];
  /** The decoded values. */
  readonly data: Float64Array;
  /** The stored bytes, little-endian. */
  bytes: Uint8Array;
  /** The values of an integer tensor, exactly. */
  readonly bigints: BigInt64Array | BigUint64Array;
}

/** Where the case declares a type other than u8, a `Uint8Array` is its stored bytes. A condition gives booleans. */
export type ModuleResult =
  | NumberArray
  | BigInt64Array
  | BigUint64Array
  | readonly number[]
  | readonly boolean[]
  | number
  | boolean;

export type ModuleFunction<Params = Record<string, number>> = (
  tensors: Record<string, ModuleTensor>,
  params: Params,
) => ModuleResult | Promise<ModuleResult>;

export function moduleTensor(
  dtype: Dtype,
  shape: readonly number[],
  bytes: Uint8Array,
): ModuleTensor {
  const count = elementCount(shape);
  let data: Float64Array | undefined;
  let bigints: BigInt64Array | BigUint64Array | undefined;
  return {
    dtype,
    shape,
    bytes,
    get data() {
      if (!data) DTYPES[dtype].decode(bytes, (data = new Float64Array(count)));
      return data;
    },
    get bigints() {
      if (dtype === 'u64') return (bigints ??= typedView(BigUint64Array, bytes, count));
      return (bigints ??=
        dtype === 'i64'
          ? typedView(BigInt64Array, bytes, count)
          : BigInt64Array.from(this.data, BigInt));
    },
  };
}

const ARRAY_DTYPES: Record<string, Dtype | undefined> = {
  Float32Array: 'f32',
  Float64Array: 'f64',
  Int8Array: 'i8',
  Uint8Array: 'u8',
  Buffer: 'u8',
  Int16Array: 'i16',
  Uint16Array: 'u16',
  Int32Array: 'i32',
  Uint32Array: 'u32',
  BigInt64Array: 'i64',
  BigUint64Array: 'u64',
};

export const dtypeOfArray = (array: unknown): Dtype | undefined =>
  ArrayBuffer.isView(array) ? ARRAY_DTYPES[array.constructor.name] : undefined;

function storedBytes(
  result: unknown,
  declared: Dtype | undefined,
): { dtype: Dtype; bytes: Uint8Array } {
  const own = dtypeOfArray(result);
  const dtype = declared ?? own ?? 'f64';
  if (own === dtype || own === 'u8') return { dtype, bytes: bytesOf(result as ArrayBufferView) };
  const items: unknown[] | NumberArray = own
    ? (result as NumberArray)
    : Array.isArray(result)
      ? result
      : [result];
  const wanted = dtype === 'bool' ? 'boolean' : 'number';
  const odd = Array.prototype.findIndex.call(items, (item) => typeof item !== wanted);
  if (odd >= 0)
    throw new TypeError(`expected a ${wanted} or a flat array of them, found ${typeof items[odd]}`);
  if (!isScalarDtype(dtype))
    throw new TypeError(`expected the bytes of ${dtype} in a Uint8Array, found numbers`);
  const numbers = Float64Array.from(items as ArrayLike<number>, Number);
  const fraction =
    DTYPES[dtype].kind === 'int' ? numbers.find((value) => !Number.isInteger(value)) : undefined;
  if (fraction !== undefined) throw new TypeError(`${dtype} cannot hold ${fraction}`);
  return { dtype, bytes: DTYPES[dtype].encode(numbers) };
}

/** Throws a `TypeError` for a result that is not what the case declares. */
export function resultTensor(
  result: unknown,
  declared: Dtype | undefined,
  declaredShape: readonly number[],
): { dtype: Dtype; shape: readonly number[]; bytes: Uint8Array } {
  const { dtype, bytes } = storedBytes(result, declared);
  // A condition may judge the whole, or each element.
  const shape =
    dtype === 'bool' && declaredShape.length === 0 && bytes.length !== 1
      ? [bytes.length]
      : declaredShape;
  if (bytes.length === byteLength({ dtype, shape }))
    return { dtype, shape, bytes: new Uint8Array(bytes) };
  const { blockBytes, blockElements } = DTYPES[dtype];
  throw new TypeError(
    `expected ${elementCount(shape)} values for ${describeType({ dtype, shape })}, found ${(bytes.length / blockBytes) * blockElements}`,
  );
}
