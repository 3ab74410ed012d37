import { InputError } from '../errors';
import { readRange, type ByteSource } from '../tensor/byte-source';

export const FORMAT_LIMITS = {
  axes: 64,
  tensors: 200_000,
  headerBytes: 100 * 2 ** 20,
};

export const tensorPlace = (name: string): string | undefined =>
  name === '' ? undefined : `tensor "${name}"`;

/** Refuses a range that the file is too short to hold. */
export function checkFits(
  source: ByteSource,
  place: string | undefined,
  offset: number,
  length: number,
): void {
  if (offset + length <= source.size) return;
  throw new InputError({
    file: source.name,
    place,
    expected: `${length} bytes at offset ${offset}`,
    found: `${Math.max(0, source.size - offset)}`,
    remedy: 'The file is truncated, or its header is wrong. Capture it again.',
  });
}

export function checkLimit(
  source: Pick<ByteSource, 'name'>,
  what: string,
  found: number,
  limit: number,
): void {
  if (found <= limit) return;
  throw new InputError({
    file: source.name,
    problem: `${found} ${what} is over the limit of ${limit}`,
  });
}

export function readHeader(
  source: ByteSource,
  offset: number,
  length: number,
): Promise<Uint8Array> {
  checkFits(source, 'header', offset, length);
  checkLimit(source, 'bytes of header', length, FORMAT_LIMITS.headerBytes);
  return readRange(source, offset, length);
}

export const isSize = (value: unknown): value is number =>
  Number.isSafeInteger(value) && (value as number) >= 0;

export function checkShape(source: ByteSource, name: string, shape: unknown): number[] {
  const isValid =
    Array.isArray(shape) &&
    shape.length <= FORMAT_LIMITS.axes &&
    shape.every(isSize) &&
    Number.isSafeInteger(shape.reduce((count, size) => count * (size || 1), 1));
  if (isValid) return shape;
  throw new InputError({
    file: source.name,
    place: tensorPlace(name),
    expected: `a shape of up to ${FORMAT_LIMITS.axes} whole numbers and under 2^53 elements`,
    found: Array.isArray(shape) ? `[${shape.slice(0, 8).map(Number).join(', ')}]` : 'no list',
  });
}
