import { InputError } from '../errors';
import { readRange, type ByteSource } from '../tensor/byte-source';

export const FORMAT_LIMITS = {
  axes: 64,
  tensors: 100_000,
  nameLength: 1024,
  headerBytes: 64 * 2 ** 20,
  textBytes: 256 * 2 ** 20,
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

const shown = (size: unknown): string => (typeof size === 'number' ? `${size}` : '?');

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
    found: Array.isArray(shape) ? `[${shape.slice(0, 8).map(shown).join(', ')}]` : 'no list',
  });
}

export interface Extent {
  name: string;
  offset: number;
  length: number;
}

/** Refuses extents that pass the end of the file or share bytes. */
export function checkExtents(source: ByteSource, extents: Extent[], noun = 'tensor'): void {
  const place = ({ name }: Extent): string => `${noun} "${name}"`;
  const inOrder = extents.filter(({ length }) => length > 0).sort((a, b) => a.offset - b.offset);
  for (const [at, extent] of inOrder.entries()) {
    checkFits(source, place(extent), extent.offset, extent.length);
    const previous = inOrder[at - 1];
    if (at === 0 || previous.offset + previous.length <= extent.offset) continue;
    throw new InputError({
      file: source.name,
      place: place(extent),
      problem: `its bytes overlap those of ${place(previous)} at offset ${extent.offset}`,
      remedy: 'The header is wrong. Capture it again.',
    });
  }
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
