import { DTYPES, type Dtype } from '../dtypes';
import { HARD_INPUTS } from '../protocol/sweep';

/** Uniform in [0, 1). Stored cases depend on this exact sequence, so it comes from no library. */
export type Draw = () => number;

export function seededDraw(seed: string): Draw {
  let counter = 0x811c9dc5;
  for (const character of seed) counter = Math.imul(counter ^ character.charCodeAt(0), 0x01000193);
  const stream = Math.imul(counter, 0x2c1b3c6d);
  return () => {
    counter = (counter + 0x9e3779b9) | 0;
    let bits = Math.imul(counter ^ (counter >>> 16), 0x85ebca6b) ^ stream;
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}

export interface DrawSettings {
  dtype: Dtype;
  range?: readonly [least: number, greatest: number];
}

const normal = (draw: Draw): number =>
  Math.sqrt(-2 * Math.log(1 - draw())) * Math.cos(2 * Math.PI * draw());

function integerRange(dtype: Dtype): [number, number] {
  const traits = DTYPES[dtype];
  if (traits.kind !== 'int') return [-100, 100];
  return [Math.max(Number(traits.min), -100), Math.min(Number(traits.max), 100)];
}

function integers(draw: Draw, { dtype, range = integerRange(dtype) }: DrawSettings): Draw {
  const [least, greatest] = range;
  return () => least + Math.floor(draw() * (greatest - least + 1));
}

/** Each gives the source of one tensor's values, in C order. */
export const DISTRIBUTIONS = {
  normal: (draw) => () => normal(draw),
  uniform(draw, settings) {
    if (DTYPES[settings.dtype].kind === 'int') return integers(draw, settings);
    const [least, greatest] = settings.range ?? [-1, 1];
    return () => least + draw() * (greatest - least);
  },
  integers,
} satisfies Record<string, (draw: Draw, settings: DrawSettings) => Draw>;

/** `bits` is every bit pattern alike, NaN included. */
export const DISTRIBUTION_NAMES = [
  ...(Object.keys(DISTRIBUTIONS) as (keyof typeof DISTRIBUTIONS)[]),
  'bits' as const,
  ...HARD_INPUTS.filter((name) => name !== 'masked'),
];

export function fillRandomBits(bytes: Uint8Array, draw: Draw): void {
  for (let at = 0; at < bytes.length; at++) bytes[at] = draw() * 256;
}

const BLOCK_PEAK_RANGE = [1 / 16, 4];
const REDRAWN_BYTES = 4;

/**
 * Blocks with random codes and ordinary scales. Bytes are redrawn until the block decodes to
 * ordinary values, which needs no knowledge of where a type keeps its scales.
 */
export function fillRandomBlocks(bytes: Uint8Array, dtype: Dtype, draw: Draw): void {
  const traits = DTYPES[dtype];
  const values = new Float32Array(traits.blockElements);
  const isOrdinary = (block: Uint8Array): boolean => {
    traits.decode(block, values);
    const peak = values.reduce((greatest, value) => Math.max(greatest, Math.abs(value)), 0);
    return peak >= BLOCK_PEAK_RANGE[0] && peak <= BLOCK_PEAK_RANGE[1];
  };
  for (let at = 0; at < bytes.length; at += traits.blockBytes) {
    const block = bytes.subarray(at, at + traits.blockBytes);
    fillRandomBits(block, draw);
    // Scales lie at one end of a block or the other.
    while (!isOrdinary(block)) {
      fillRandomBits(block.subarray(0, REDRAWN_BYTES), draw);
      fillRandomBits(block.subarray(-REDRAWN_BYTES), draw);
    }
  }
}
