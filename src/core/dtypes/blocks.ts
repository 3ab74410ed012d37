import { blockType, planes, type CodePacking, type GroupField } from './block-format';
import { FLOATS } from './floats';

const IQ4_LEVELS = [-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113];
const E2M1_LEVELS = [0, 0.5, 1, 1.5, 2, 3, 4, 6, 0, -0.5, -1, -1.5, -2, -3, -4, -6];

const signedByte = (byte: number): number => (byte << 24) >> 24;
const less = (zero: number) => (code: number) => code - zero;
const nibbles = (start: number, run: number): CodePacking => planes({ start, bits: 4, run });

const half =
  (start: number): GroupField =>
  (bytes, at) =>
    FLOATS.f16.values()[bytes[at + start] | (bytes[at + start + 1] << 8)];

/** A group's small integer, scaled by the f16 that the whole block shares. */
function scaled(start: number, integer: GroupField): GroupField {
  const shared = half(start);
  return (bytes, at, group) => shared(bytes, at, group) * integer(bytes, at, group);
}

/** Q4_K and Q5_K pack eight 6-bit scales (`part` 0) and minimums (`part` 1) into bytes 4 to 15. */
function sixBits(bytes: Uint8Array, at: number, group: number, part: number): number {
  const own = bytes[at + 4 + 4 * part + (group & 3)];
  return group < 4 ? own & 63 : ((bytes[at + 8 + group] >> (4 * part)) & 15) | ((own >> 6) << 4);
}

const SIX_BIT_GROUPS = {
  elements: 256,
  groupElements: 32,
  level: less(0),
  scale: scaled(0, (bytes, at, group) => sixBits(bytes, at, group, 0)),
  offset: scaled(2, (bytes, at, group) => -sixBits(bytes, at, group, 1)),
};

/** TQ1_0 keeps base-3 digits as a fraction of 256: multiplying by 3 brings the next one to the top. */
function ternaryDigits(): CodePacking {
  const runs = [
    { start: 0, run: 32, digits: 5 },
    { start: 32, run: 16, digits: 5 },
    { start: 48, run: 4, digits: 4 },
  ];
  const places = runs.flatMap(({ start, run, digits }) =>
    Array.from({ length: run * digits }, (_, i) => [start + (i % run), 3 ** Math.floor(i / run)]),
  );
  const byteAt = Uint8Array.from(places, ([byte]) => byte);
  const powerAt = Uint8Array.from(places, ([, power]) => power);
  return {
    bits: 2,
    byteOf: (element) => byteAt[element],
    unpack(bytes, at, codes) {
      for (let i = 0; i < codes.length; i++) {
        codes[i] = (((bytes[at + byteAt[i]] * powerAt[i]) & 255) * 3) >> 8;
      }
    },
  };
}

/** ggml's block types. Offsets count bytes from the start of a block. */
export const BLOCKS = {
  q1_0: blockType({
    elements: 128,
    bytes: 18,
    codes: planes({ start: 2, bits: 1, run: 1 }),
    level: (code) => 2 * code - 1,
    scale: half(0),
  }),
  q2_0: blockType({
    elements: 64,
    bytes: 18,
    codes: planes({ start: 2, bits: 2, run: 1 }),
    level: less(1),
    scale: half(0),
  }),
  q4_0: blockType({
    elements: 32,
    bytes: 18,
    codes: nibbles(2, 16),
    level: less(8),
    scale: half(0),
  }),
  q4_1: blockType({
    elements: 32,
    bytes: 20,
    codes: nibbles(4, 16),
    level: less(0),
    scale: half(0),
    offset: half(2),
  }),
  q5_0: blockType({
    elements: 32,
    bytes: 22,
    codes: planes({ start: 6, bits: 4, run: 16 }, { start: 2, bits: 1, run: 1 }),
    level: less(16),
    scale: half(0),
  }),
  q5_1: blockType({
    elements: 32,
    bytes: 24,
    codes: planes({ start: 8, bits: 4, run: 16 }, { start: 4, bits: 1, run: 1 }),
    level: less(0),
    scale: half(0),
    offset: half(2),
  }),
  q8_0: blockType({
    elements: 32,
    bytes: 34,
    codes: planes({ start: 2, bits: 8, run: 32 }),
    level: signedByte,
    scale: half(0),
  }),
  q8_1: blockType({
    elements: 32,
    bytes: 36,
    codes: planes({ start: 4, bits: 8, run: 32 }),
    level: signedByte,
    scale: half(0),
  }),
  q2_k: blockType({
    elements: 256,
    bytes: 84,
    groupElements: 16,
    codes: planes({ start: 16, bits: 2, run: 32 }),
    level: less(0),
    scale: scaled(80, (bytes, at, group) => bytes[at + group] & 15),
    offset: scaled(82, (bytes, at, group) => -(bytes[at + group] >> 4)),
  }),
  q3_k: blockType({
    elements: 256,
    bytes: 110,
    groupElements: 16,
    codes: planes({ start: 32, bits: 2, run: 32 }, { start: 0, bits: 1, run: 32 }),
    level: less(4),
    scale: scaled(108, (bytes, at, group) => {
      const low = (bytes[at + 96 + (group & 7)] >> (4 * (group >> 3))) & 15;
      const high = (bytes[at + 104 + (group & 3)] >> (2 * (group >> 2))) & 3;
      return (low | (high << 4)) - 32;
    }),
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
    scale: scaled(208, (bytes, at, group) => signedByte(bytes[at + 192 + group])),
  }),
  iq4_nl: blockType({
    elements: 32,
    bytes: 18,
    codes: nibbles(2, 16),
    level: (code) => IQ4_LEVELS[code],
    scale: half(0),
  }),
  iq4_xs: blockType({
    elements: 256,
    bytes: 136,
    groupElements: 32,
    codes: nibbles(8, 16),
    level: (code) => IQ4_LEVELS[code],
    scale: scaled(0, (bytes, at, group) => {
      const low = (bytes[at + 4 + (group >> 1)] >> (4 * (group & 1))) & 15;
      const high = (bytes[at + 2 + (group >> 2)] >> (2 * (group & 3))) & 3;
      return (low | (high << 4)) - 32;
    }),
  }),
  tq1_0: blockType({
    elements: 256,
    bytes: 54,
    codes: ternaryDigits(),
    level: less(1),
    scale: half(52),
  }),
  tq2_0: blockType({
    elements: 256,
    bytes: 66,
    codes: planes({ start: 0, bits: 2, run: 32 }),
    level: less(1),
    scale: half(64),
  }),
  mxfp4: blockType({
    elements: 32,
    bytes: 17,
    codes: nibbles(1, 16),
    level: (code) => E2M1_LEVELS[code],
    scale: (bytes, at) => 2 ** (bytes[at] - 127),
  }),
  nvfp4: blockType({
    elements: 64,
    bytes: 36,
    groupElements: 16,
    codes: nibbles(4, 8),
    level: (code) => E2M1_LEVELS[code],
    // An E4M3 without a sign. ggml reads the NaN pattern as 0, but as 480 if the spare bit is set.
    scale(bytes, at, group) {
      const code = bytes[at + group];
      if ((code & 0x7f) === 0x7f) return code === 0x7f ? 0 : 480;
      return FLOATS.f8_e4m3.values()[code & 0x7f];
    },
  }),
};
