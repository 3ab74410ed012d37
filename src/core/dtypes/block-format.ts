/** `bits` bits of one byte of a block, from bit `shift` up. */
export type Bits = [byte: number, shift: number, bits: number];

/** A figure that the elements of one group share: an f16 of the block, times the group's level. */
export interface GroupField {
  /** Where the f16 lies. Unset: there is none. */
  half?: number;
  /** Where a group keeps its own code, low bits first. Unset: it has none. */
  code?: (group: number) => [Bits] | [Bits, Bits];
  /** What that code stands for. Unset: itself. */
  level?: (code: number) => number;
}

/**
 * Fields of `bits` bits from byte `start` on. Each `run` of bytes gives its lowest fields to `run`
 * elements in a row, then the fields above those to the next `run` elements, and so on.
 */
export interface BitPlane {
  start: number;
  bits: number;
  run: number;
}

/** `run` bytes that give their first base-3 digit to `run` elements, then their next, and so on. */
export interface DigitRun {
  start: number;
  digits: number;
  run: number;
}

/** A block is groups of codes. A value is its group's scale times its code's level, plus an offset. */
export interface BlockFormat {
  elements: number;
  bytes: number;
  /** Unset: the block is one group. */
  groupElements?: number;
  /** The low bits of the codes and then any high bits, or their stretches in base 3. */
  codes: { planes: BitPlane[] } | { ternary: DigitRun[] };
  /** Times `levelsPerUnit` it fits a signed byte. Past 4 bits it rises by 1 with each code. */
  level: (code: number) => number;
  levelsPerUnit?: number;
  scale: GroupField;
  offset?: GroupField;
}

export const codeBits = ({ codes }: BlockFormat): number =>
  'planes' in codes ? codes.planes.reduce((sum, { bits }) => sum + bits, 0) : 2;

/** The byte that holds an element's code, or its low bits. */
export function codeByte({ codes }: BlockFormat, element: number): number {
  if ('planes' in codes) {
    const [{ start, bits, run }] = codes.planes;
    return start + Math.floor(element / ((run * 8) / bits)) * run + (element % run);
  }
  const bytes = codes.ternary.flatMap(({ start, digits, run }) =>
    Array.from({ length: digits * run }, (_, at) => start + (at % run)),
  );
  return bytes[element];
}
