import { DTYPES } from '../../dtypes';
import { readBytes } from '../../tensor/read';
import type { Tensor } from '../../tensor/tensor';
import type { Numbers } from '../numbers';
import type { Sample } from '../sample';
import { STANDING, type Cause } from '../subject';
import { backedBy, test } from '../trial';

const SCREENED = 4;
const SCREENED_ERROR = 0.02;

const isNear = (value: number, ref: number): boolean =>
  Math.abs(value - ref) <= SCREENED_ERROR * Math.abs(ref);

interface Reordering {
  text: string;
  fits(width: number, isInteger: boolean): boolean;
  /** Byte `at` of the mended values. Widths are powers of two. */
  byte(bytes: Uint8Array, at: number, width: number): number;
}

const REORDERINGS: Reordering[] = [
  {
    text: 'The bytes of each value are in reverse order, as in a dump of the other endianness',
    fits: (width) => width > 1,
    byte: (bytes, at, width) => bytes[at ^ (width - 1)],
  },
  {
    text: 'The two halves of each word are swapped',
    fits: (width, isInteger) => isInteger && width > 2,
    byte: (bytes, at, width) => bytes[at ^ (width >> 1)],
  },
  {
    text: 'The two nibbles of each byte are swapped',
    fits: (_, isInteger) => isInteger,
    byte: (bytes, at) => ((bytes[at] << 4) | (bytes[at] >> 4)) & 0xff,
  },
];

async function mended(got: Tensor, start: number, target: Float64Array, order: Reordering) {
  const { blockBytes, decode } = DTYPES[got.dtype];
  const bytes = await readBytes(got, start, target.length);
  decode(
    bytes.map((_, at) => order.byte(bytes, at, blockBytes)),
    target,
  );
  return target;
}

async function mendedSample(got: Tensor, { windows, length }: Sample, order: Reordering) {
  const values = new Float64Array(length).fill(NaN);
  for (const [index, { start, count }] of windows.ranges.entries()) {
    const at = index * windows.pitch;
    await mended(got, start, values.subarray(at, at + count), order);
  }
  return values;
}

/** Permutations within one stored value. */
export async function reorderedBytes(numbers: Numbers): Promise<Cause | undefined> {
  const { got } = numbers.measurement.job.pair;
  const { kind, blockBytes } = DTYPES[got.dtype];
  if (kind === 'block') return undefined;
  // In a float, another order of bytes changes the exponent, and so is no small error.
  const screened = numbers.probes
    .slice(0, SCREENED)
    .filter((probe) => kind === 'int' || !isNear(probe.got, probe.ref));
  for (const order of REORDERINGS.filter((each) => each.fits(blockBytes, kind === 'int'))) {
    let met = 0;
    for (const [index, probe] of screened.entries()) {
      if (met + screened.length - index < SCREENED / 2) break;
      const [value] = await mended(got, probe.flat, new Float64Array(1), order);
      met += Number(isNear(value, probe.ref));
    }
    if (met < SCREENED / 2) continue;
    const sample = await numbers.wide();
    const corrected = { got: await mendedSample(got, sample, order) };
    const support = await test(numbers, sample, corrected, { everywhere: true });
    if (support?.standing !== STANDING.proven) continue;
    const message = `${order.text}. ${support.sentence('Undoing that')}`;
    return { kind: 'permuted', message, ...backedBy(support) };
  }
  return undefined;
}
