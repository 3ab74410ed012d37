import { DTYPES } from '../dtypes';
import type { TensorStats, ValueHistogram } from '../protocol/capture';
import type { Tensor } from '../tensor/tensor';
import { scan, type Watch } from './scan';

const VALUE_BINS = 64;
const F64_EXPONENTS = 2048;
const F64_BIAS = 1023;

export async function valueHistogram(
  tensor: Tensor,
  { min, max, zeros }: TensorStats,
  watch: Watch,
): Promise<ValueHistogram> {
  if (min === null || max === null) return { byValue: [], byMagnitude: [] };
  // Divided first, since the range of f64 values can itself overflow.
  const share = max / VALUE_BINS - min / VALUE_BINS;
  // Bins of whole numbers keep integers from showing as a comb.
  const isInteger = DTYPES[tensor.dtype].kind === 'int';
  const width = (isInteger ? Math.floor(share) + 1 : share) || 1;
  const first = min / width;
  const bins = Math.min(VALUE_BINS, Math.floor(max / width - first + 1e-9) + 1);
  const counts = new Float64Array(bins);
  const exponents = new Float64Array(F64_EXPONENTS);
  await scan(tensor, watch, (values) => {
    const words = new Uint32Array(values.buffer, values.byteOffset, 2 * values.length);
    for (let i = 0; i < values.length; i++) {
      const exponent = (words[2 * i + 1] >>> 20) & (F64_EXPONENTS - 1);
      if (exponent === F64_EXPONENTS - 1) continue;
      exponents[exponent]++;
      counts[Math.min(bins - 1, (values[i] / width - first + 1e-9) | 0)]++;
    }
  });
  exponents[0] -= zeros;
  const low = exponents.findIndex((count) => count > 0);
  const used = exponents.subarray(
    Math.max(low, 0),
    exponents.findLastIndex((count) => count > 0) + 1,
  );
  const edge = (bin: number): number => Math.min((first + bin) * width, isInteger ? Infinity : max);
  return {
    byValue: Array.from(counts, (count, bin) => ({ from: edge(bin), to: edge(bin + 1), count })),
    byMagnitude: Array.from(used, (count, bin) => {
      const from = 2 ** (low + bin - F64_BIAS);
      return { from, to: 2 * from, count };
    }),
  };
}
