import { blockType } from './block-decoder';
import type { BitPlane, Bits } from './block-format';
import { FLOATS } from './floats';

const IQ4_LEVELS = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];
const E2M1_LEVELS = [0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6];

const signedByte = (byte: number): number => (byte << 24) >> 24;
const less = (zero: number) => (code: number) => code - zero;
const planes = (...list: BitPlane[]) => ({ planes: list });
const nibbles = (start: number, run: number) => planes({ start, bits: 4, run });
const negated = (code: number): number => -code;

/** Q4_K and Q5_K pack eight 6-bit scales (`part` 0) and minimums (`part` 1) into bytes 4 to 15. */
const sixBits =
  (part: number) =>
  (group: number): [Bits] | [Bits, Bits] => {
    const own = 4 + 4 * part + (group & 3);
    return group < 4
      ? [[own, 0, 6]]
      : [
          [8 + group, 4 * part, 4],
          [own, 6, 2],
        ];
  };

const SIX_BIT_GROUPS = {
  elements: 256,
  groupElements: 32,
  level: less(0),
  scale: { half: 0, code: sixBits(0) },
  offset: { half: 2, code: sixBits(1), level: negated },
};

/** ggml's block types. Offsets count bytes from the start of a block. */
export const BLOCKS = {
  q1_0: blockType({
    elements: 128,
    bytes: 18,
    codes: planes({ start: 2, bits: 1, run: 1 }),
    level: (code) => 2 * code - 1,
    scale: { half: 0 },
  }),
  q2_0: blockType({
    elements: 64,
    bytes: 18,
    codes: planes({ start: 2, bits: 2, run: 1 }),
    level: less(1),
    scale: { half: 0 },
  }),
  q4_0: blockType({
    elements: 32,
    bytes: 18,
    codes: nibbles(2, 16),
    level: less(8),
    scale: { half: 0 },
  }),
  q4_1: blockType({
    elements: 32,
    bytes: 20,
    codes: nibbles(4, 16),
    level: less(0),
    scale: { half: 0 },
    offset: { half: 2 },
  }),
  q5_0: blockType({
    elements: 32,
    bytes: 22,
    codes: planes({ start: 6, bits: 4, run: 16 }, { start: 2, bits: 1, run: 1 }),
    level: less(16),
    scale: { half: 0 },
  }),
  q5_1: blockType({
    elements: 32,
    bytes: 24,
    codes: planes({ start: 8, bits: 4, run: 16 }, { start: 4, bits: 1, run: 1 }),
    level: less(0),
    scale: { half: 0 },
    offset: { half: 2 },
  }),
  q8_0: blockType({
    elements: 32,
    bytes: 34,
    codes: planes({ start: 2, bits: 8, run: 32 }),
    level: signedByte,
    scale: { half: 0 },
  }),
  q8_1: blockType({
    elements: 32,
    bytes: 36,
    codes: planes({ start: 4, bits: 8, run: 32 }),
    level: signedByte,
    scale: { half: 0 },
  }),
  q2_k: blockType({
    elements: 256,
    bytes: 84,
    groupElements: 16,
    codes: planes({ start: 16, bits: 2, run: 32 }),
    level: less(0),
    scale: { half: 80, code: (group) => [[group, 0, 4]] },
    offset: { half: 82, code: (group) => [[group, 4, 4]], level: negated },
  }),
  q3_k: blockType({
    elements: 256,
    bytes: 110,
    groupElements: 16,
    codes: planes({ start: 32, bits: 2, run: 32 }, { start: 0, bits: 1, run: 32 }),
    level: less(4),
    scale: {
      half: 108,
      code: (group) => [
        [96 + (group & 7), 4 * (group >> 3), 4],
        [104 + (group & 3), 2 * (group >> 2), 2],
      ],
      level: less(32),
    },
  }),
  q4_k: blockType({ ...SIX_BIT_GROUPS, bytes: 144, codes: nibbles(16, 32) }),
  q5_k: blockType({
    ...SIX_BIT_GROUPS,
    bytes: 176,
    codes: planes({ start: 48, bits: 4, run: 32 }, { start: 16, bits: 1, run: 32 }),
  }),
  q6_k: blockType({
    elements: 256,
    bytes: 210,
    groupElements: 16,
    codes: planes({ start: 0, bits: 4, run: 64 }, { start: 128, bits: 2, run: 32 }),
    level: less(32),
    scale: { half: 208, code: (group) => [[192 + group, 0, 8]], level: signedByte },
  }),
  iq4_nl: blockType({
    elements: 32,
    bytes: 18,
    codes: nibbles(2, 16),
    level: (code) => IQ4_LEVELS[code],
    scale: { half: 0 },
  }),
  iq4_xs: blockType({
    elements: 256,
    bytes: 136,
    groupElements: 32,
    codes: nibbles(8, 16),
    level: (code) => IQ4_LEVELS[code],
    scale: {
      half: 0,
      code: (group) => [
        [4 + (group >> 1), 4 * (group & 1), 4],
        [2 + (group >> 2), 2 * (group & 3), 2],
      ],
      level: less(32),
    },
  }),
  tq1_0: blockType({
    elements: 256,
    bytes: 54,
    codes: {
      ternary: [
        { start: 0, digits: 5, run: 32 },
        { start: 32, digits: 5, run: 16 },
        { start: 48, digits: 4, run: 4 },
      ],
    },
    level: less(1),
    scale: { half: 52 },
  }),
  tq2_0: blockType({
    elements: 256,
    bytes: 66,
    codes: planes({ start: 0, bits: 2, run: 32 }),
    level: less(1),
    scale: { half: 64 },
  }),
  mxfp4: blockType({
    elements: 32,
    bytes: 17,
    codes: nibbles(1, 16),
    level: (code) => E2M1_LEVELS[code],
    levelsPerUnit: 2,
    scale: { code: () => [[0, 0, 8]], level: (code) => 2 ** (code - 127) },
  }),
  nvfp4: blockType({
    elements: 64,
    bytes: 36,
    groupElements: 16,
    codes: nibbles(4, 8),
    level: (code) => E2M1_LEVELS[code],
    levelsPerUnit: 2,
    scale: {
      code: (group) => [[group, 0, 8]],
      // An E4M3 without a sign. ggml reads the NaN pattern as 0, but as 480 if the spare bit is set.
      level(code) {
        if ((code & 0x7f) === 0x7f) return code === 0x7f ? 0 : 480;
        return FLOATS.f8_e4m3.values()[code & 0x7f];
      },
    },
  }),
};
