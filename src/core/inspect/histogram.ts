import { DTYPES } from '../dtypes';
import type { TensorStats, ValueHistogram } from '../protocol/capture';
import type { Tensor } from '../tensor/tensor';
import { scan, type Watch } from './scan';

const BIN_BITS = 6;
const VALUE_BINS = 1 << BIN_BITS;
const F64_EXPONENTS = 2048;
const F64_BIAS = 1023;

/** Each value's exponent and bin. Counting in the same loop would make each value wait for the last. */
function classify(
  values: Float64Array,
  width: number,
  first: number,
  lastBin: number,
  into: Int32Array,
): void {
  const words = new Int32Array(values.buffer, values.byteOffset, 2 * values.length);
  for (let i = 0; i < values.length; i++) {
    const exponent = (words[2 * i + 1] >> 20) & (F64_EXPONENTS - 1);
    const bin = (values[i] / width - first + 1e-9) | 0;
    into[i] = (exponent << BIN_BITS) | Math.min(bin, lastBin);
  }
}

function tally(classes: Int32Array, bins: Float64Array, exponents: Float64Array): void {
  for (let i = 0; i < classes.length; i++) {
    const exponent = classes[i] >> BIN_BITS;
    if (exponent === F64_EXPONENTS - 1) continue;
    exponents[exponent]++;
    bins[classes[i] & (VALUE_BINS - 1)]++;
  }
}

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
  let classes = new Int32Array();
  await scan(tensor, watch, (values) => {
    if (classes.length !== values.length) classes = new Int32Array(values.length);
    classify(values, width, first, bins - 1, classes);
    tally(classes, counts, exponents);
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
