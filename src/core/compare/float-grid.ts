import { DTYPES, type Dtype, type DtypeTraits } from '../dtypes';

/** The values that a floating-point type can hold. */
export interface FloatGrid {
  mantissaBits: number;
  /** The smallest normal value is 2 to this power. */
  minExponent: number;
}

const F32: FloatGrid = { mantissaBits: 23, minExponent: -126 };

/** The grid that both types can resolve. Block types decode to f32. Null for two integer types. */
export function coarserGrid(...dtypes: Dtype[]): FloatGrid | null {
  const grids = dtypes.flatMap((dtype) => {
    const traits: DtypeTraits = DTYPES[dtype];
    if (traits.kind === 'int') return [];
    if (traits.kind === 'block') return F32;
    return { mantissaBits: traits.mantissaBits, minExponent: 2 - 2 ** (traits.exponentBits - 1) };
  });
  if (grids.length === 0) return null;
  return {
    mantissaBits: Math.min(...grids.map((grid) => grid.mantissaBits)),
    minExponent: Math.max(...grids.map((grid) => grid.minExponent)),
  };
}

/** GPUs flush f32 and bf16 subnormals at will, so there the step spans all of them. */
export function subnormalStep(grid: FloatGrid | null): number {
  if (!grid) return 0;
  const { mantissaBits, minExponent } = grid;
  return 2 ** (minExponent === F32.minExponent ? minExponent : minExponent - mantissaBits);
}

const doubles = new Float64Array(2);
const words = new Uint32Array(doubles.buffer);

/**
 * Counts the grid's steps between two finite values. A value of a finer type lies between steps,
 * so the count can have a fraction. Integers are `gap` apart.
 */
export function ulpMeter(grid: FloatGrid | null): (a: number, b: number, gap: number) => number {
  if (!grid) return (_a, _b, gap) => gap;
  // Moves the grid's subnormals onto those of f64, whose bits then count its steps.
  const shift = 2 ** (-1022 - grid.minExponent);
  const unit = 2 ** (grid.mantissaBits - 52);
  const minNormal = 2 ** grid.minExponent;
  const step = 2 ** (grid.minExponent - grid.mantissaBits);
  return (a, b, gap) => {
    if (Math.abs(a) < minNormal && Math.abs(b) < minNormal) return gap / step;
    doubles[0] = Math.abs(a) * shift;
    doubles[1] = Math.abs(b) * shift;
    const side = a < 0 === b < 0 ? -1 : 1;
    const steps = Math.abs((words[1] + side * words[3]) * 2 ** 32 + (words[0] + side * words[2]));
    // A 64-bit integer can differ from a float that it rounds to.
    return steps === 0 && gap > 0 ? 0.5 : steps * unit;
  };
}
