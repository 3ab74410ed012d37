import { DTYPES, type Dtype } from '../dtypes';
import { memorySource, type ByteSource } from './byte-source';

/** A strided view of stored bytes. Nothing is read or decoded until someone asks for a range. */
export interface Tensor {
  name: string;
  dtype: Dtype;
  /** Slowest axis first. */
  shape: readonly number[];
  source: ByteSource;
  byteOffset: number;
  /** In elements. Absent for C order without gaps. */
  strides?: readonly number[];
  bigEndian?: boolean;
}

export const elementCount = (shape: readonly number[]): number =>
  shape.reduce((count, size) => count * size, 1);

export function byteLength({ dtype, shape }: Pick<Tensor, 'dtype' | 'shape'>): number {
  const { blockElements, blockBytes } = DTYPES[dtype];
  return Math.ceil(elementCount(shape) / blockElements) * blockBytes;
}

export function contiguousStrides(shape: readonly number[]): number[] {
  return shape.map((_, axis) => elementCount(shape.slice(axis + 1)));
}

export function memoryTensor(
  name: string,
  dtype: Dtype,
  shape: readonly number[],
  bytes: Uint8Array,
): Tensor {
  return { name, dtype, shape, source: memorySource(name, bytes), byteOffset: 0 };
}

export const describeType = ({ dtype, shape }: Pick<Tensor, 'dtype' | 'shape'>): string =>
  `${dtype}[${shape.join(', ')}]`;
