import type { TensorStats } from '../protocol/capture';
import type { Tensor } from '../tensor/tensor';
import { scan, type Watch } from './scan';

/** A sum of large f64 values stays finite when scaled by this. Tiny ones are lost, so both are kept. */
const SHRINK = 2 ** -64;

class Tally {
  min = Infinity;
  max = -Infinity;
  minAt = 0;
  maxAt = 0;
  sum = 0;
  shrunkSum = 0;
  count = 0;
  zeros = 0;
  nan = 0;
  infinite = 0;
  firstNonFinite: number | null = null;
  firstNan: number | null = null;

  add(values: Float64Array, start: number): void {
    let { min, max } = this;
    let sum = 0;
    let shrunkSum = 0;
    let zeros = 0;
    for (let i = 0; i < values.length; i++) {
      const value = values[i];
      if (!(value >= min && value <= max)) {
        if (!Number.isFinite(value)) {
          this.firstNonFinite ??= start + i;
          if (!Number.isNaN(value)) this.infinite++;
          else if (this.nan++ === 0) this.firstNan = start + i;
          continue;
        }
        if (value < min) [min, this.minAt] = [value, start + i];
        if (value > max) [max, this.maxAt] = [value, start + i];
      }
      zeros += Number(value === 0);
      sum += value;
      shrunkSum += value * SHRINK;
    }
    this.min = min;
    this.max = max;
    this.sum += sum;
    this.shrunkSum += shrunkSum;
    this.zeros += zeros;
    this.count += values.length;
  }
}

export async function tensorStats(tensor: Tensor, watch: Watch = {}): Promise<TensorStats> {
  const tally = new Tally();
  await scan(tensor, watch, (values, start) => tally.add(values, start));
  const { min, max, minAt, maxAt, sum, shrunkSum, zeros, nan, infinite, firstNonFinite } = tally;
  const counts = { zeros, nan, infinite, firstNonFinite, firstNan: tally.firstNan };
  const finite = tally.count - nan - infinite;
  if (finite === 0)
    return { min: null, max: null, mean: null, minAt: null, maxAt: null, ...counts };
  const mean = Number.isFinite(sum) ? sum / finite : shrunkSum / finite / SHRINK;
  return { min, max, mean, minAt, maxAt, ...counts };
}
