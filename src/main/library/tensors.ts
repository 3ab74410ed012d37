import { dtypeOfArray, type ModuleResult } from '../../core/case/module-tensors';
import type { Dtype } from '../../core/dtypes';
import { bytesOf } from '../../core/dtypes/typed-view';
import { InputError } from '../../core/errors';
import type { OpenOptions } from '../../core/protocol/open-options';
import { readBigInts, readBytes, readValues } from '../../core/tensor/read';
import { byteLength, describeType, memoryTensor, type Tensor } from '../../core/tensor/tensor';
import { absoluteReference } from '../engine/absolute-reference';
import type { EngineContext } from '../engine/context';
import { Files } from '../engine/files';
import { withEngine } from './engine';

export type NumberArray = Extract<ModuleResult, ArrayBufferView>;

/** Values in memory, in C order. With a `dtype`, `data` holds its stored bytes. */
export interface ArrayTensor {
  data: NumberArray;
  shape?: readonly number[];
  dtype?: Dtype;
}

/** A tensor of a file, which is read only when asked. `start` and `count` are in elements. */
export class FileTensor {
  readonly name: string;
  readonly dtype: Dtype;
  readonly shape: readonly number[];

  constructor(
    readonly reference: string,
    readonly options: OpenOptions,
    { name, dtype, shape }: Pick<Tensor, 'name' | 'dtype' | 'shape'>,
  ) {
    [this.name, this.dtype, this.shape] = [name, dtype, shape];
  }

  /** Decoded, in C order. */
  values(start?: number, count?: number): Promise<Float64Array> {
    return this.#read((tensor) => readValues(tensor, start, count));
  }

  /** The values of an integer tensor, exactly. */
  bigints(start?: number, count?: number): Promise<BigInt64Array | BigUint64Array> {
    return this.#read((tensor) => readBigInts(tensor, start, count));
  }

  /** As stored, but little-endian and in C order. */
  bytes(start?: number, count?: number): Promise<Uint8Array> {
    return this.#read((tensor) => readBytes(tensor, start, count));
  }

  #read<T>(read: (tensor: Tensor) => Promise<T>): Promise<T> {
    return withEngine(async (context) => read((await resolveTensor(context, this)).tensor));
  }
}

/** A path or `file#name`, a tensor from `openTensor`, or values in memory. */
export type TensorInput = string | FileTensor | ArrayTensor | NumberArray;

/** Opens a file that holds one tensor, or `file#name`. Only its header is read. */
export function openTensor(path: string, options: OpenOptions = {}): Promise<FileTensor> {
  const reference = absoluteReference(path);
  return withEngine(async (context) => {
    const { tensor } = await context.service(Files).tensor(reference, options);
    return new FileTensor(reference, options, tensor);
  });
}

function inMemory({ data, shape, dtype = dtypeOfArray(data) }: ArrayTensor): Tensor {
  if (!dtype) throw new InputError({ expected: 'a typed array, such as a Float32Array' });
  const type = { dtype, shape: shape ?? [data.length] };
  if (byteLength(type) === data.byteLength)
    return memoryTensor('values', dtype, type.shape, bytesOf(data));
  throw new InputError({
    expected: `${byteLength(type)} bytes for ${describeType(type)}`,
    found: `${data.byteLength}`,
  });
}

const bufferNumbers = new WeakMap<ArrayBufferLike, number>();
let nextBuffer = 0;

function placeOf({ buffer, byteOffset, byteLength: size }: NumberArray): string {
  const number = bufferNumbers.get(buffer) ?? nextBuffer++;
  bufferNumbers.set(buffer, number);
  return `memory ${number} ${byteOffset} ${size}`;
}

/** Equal identities mean the same source, which cannot be checked against itself. */
export async function resolveTensor(
  context: EngineContext,
  input: TensorInput,
): Promise<{ tensor: Tensor; identity: string }> {
  const files = context.service(Files);
  if (typeof input === 'string') return files.tensor(absoluteReference(input));
  if (input instanceof FileTensor) return files.tensor(input.reference, input.options);
  const array = 'data' in input ? input : { data: input };
  return { tensor: inMemory(array), identity: placeOf(array.data) };
}
