import type { Tensor } from '../tensor/tensor';
import { scan, type Watch } from './scan';

export interface TensorStats {
  /** Of the finite values. Null where there is none. */
  min: number | null;
  max: number | null;
  mean: number | null;
  zeros: number;
  nan: number;
  infinite: number;
  /** The C-order position of the first NaN or infinity. */
  firstNonFinite: number | null;
}

/** Keeps the sum of f64 values finite. Only where the plain sum is not, as it loses tiny values. */
const SHRINK = 2 ** -64;

export async function tensorStats(tensor: Tensor, watch: Watch = {}): Promise<TensorStats> {
  const total = {
    min: Infinity,
    max: -Infinity,
    sum: 0,
    shrunk: 0,
    finite: 0,
    zeros: 0,
    nan: 0,
    infinite: 0,
  };
  let firstNonFinite = null as number | null;
  await scan(tensor, watch, (values, start) => {
    let { min, max } = total;
    let [sum, shrunk, zeros, nonFinite] = [0, 0, 0, 0];
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (value - value !== 0) {
        firstNonFinite ??= start + i;
        total[Number.isNaN(value) ? 'nan' : 'infinite']++;
        nonFinite++;
        continue;
      }
      if (value < min) min = value;
      if (value > max) max = value;
      zeros += Number(value === 0);
      sum += value;
      shrunk += value * SHRINK;
    }
    Object.assign(total, { min, max });
    total.sum += sum;
    total.shrunk += shrunk;
    total.zeros += zeros;
    total.finite += values.length - nonFinite;
  });
  const { min, max, sum, shrunk, finite, zeros, nan, infinite } = total;
  const mean = Number.isFinite(sum) ? sum / finite : shrunk / finite / SHRINK;
  const range = finite > 0 ? { min, max, mean } : { min: null, max: null, mean: null };
  return { ...range, zeros, nan, infinite, firstNonFinite };
}
