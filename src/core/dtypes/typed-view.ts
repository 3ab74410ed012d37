export interface ArrayKind<T> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/** Typed arrays need aligned bytes and formats do not promise them, so this copies where it must. */
export function typedView<T>(Kind: ArrayKind<T>, bytes: Uint8Array, length: number): T {
  const byteLength = length * Kind.BYTES_PER_ELEMENT;
  if (bytes.length < byteLength) throw new RangeError(`Too few bytes for ${length} elements`);
  const isAligned = bytes.byteOffset % Kind.BYTES_PER_ELEMENT === 0;
  const aligned = isAligned ? bytes : new Uint8Array(bytes.subarray(0, byteLength));
  return new Kind(aligned.buffer, aligned.byteOffset, length);
}

export const bytesOf = ({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array =>
  new Uint8Array(buffer, byteOffset, byteLength);

export const dataView = ({ buffer, byteOffset, byteLength }: ArrayBufferView): DataView =>
  new DataView(buffer, byteOffset, byteLength);
