import { compare } from '../../src/core/compare';
import { DTYPES } from '../../src/core/dtypes';
import { memoryTensor } from '../../src/core/tensor/tensor';

export const tensor = (values, shape = [values.length], dtype = 'f32') =>
  memoryTensor('t', dtype, shape, DTYPES[dtype].encode(values));

/** Standard normal values, already rounded to f32. */
export function noise(count, seed = 1) {
  let state = Math.imul(seed, 0x9e3779b1) | 1;
  const uniform = () => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return ((state >>> 0) + 1) / 2 ** 32;
  };
  const values = new Float64Array(count);
  for (let at = 0; at < count; at++) {
    const radius = Math.sqrt(-2 * Math.log(uniform()));
    values[at] = Math.fround(radius * Math.cos(2 * Math.PI * uniform()));
  }
  return values;
}

export function pairOf(
  got,
  ref,
  { shape, dtype, refDtype = dtype, marks, sameSource, magnitude, ...limits } = {},
) {
  return {
    got: tensor(got, shape, dtype),
    ref: tensor(ref, shape, refDtype),
    limits,
    marks: marks && Uint8Array.from(marks),
    magnitude: magnitude && tensor(magnitude, shape),
    sameSource,
  };
}

export const check = (got, ref, options) => compare(pairOf(got, ref, options));
