import type { ArrayKind } from '../dtypes/typed-view';

const SLAB_BYTES = 1 << 17;

let slab = new ArrayBuffer(0);
let used = 0;

/**
 * Zeros for short use. Small arrays share a buffer, since one of their own takes longer to allocate
 * than to work through. Keeping one keeps its neighbours.
 */
export function scratch<T>(Type: ArrayKind<T>, length: number): T {
  const bytes = 8 * Math.ceil((length * Type.BYTES_PER_ELEMENT) / 8);
  if (bytes > SLAB_BYTES / 4) return new Type(new ArrayBuffer(bytes), 0, length);
  if (used + bytes > slab.byteLength) {
    slab = new ArrayBuffer(SLAB_BYTES);
    used = 0;
  }
  used += bytes;
  return new Type(slab, used - bytes, length);
}

export function copyOf(values: Float64Array): Float64Array {
  const copy = scratch(Float64Array, values.length);
  copy.set(values);
  return copy;
}
