// What the NVFP4 kernels share: where a row keeps its scales and codes, and what they stand for.
// Layout:   a bank is [experts, out_f] rows of in_f weights in 36 * in_f / 64 bytes. Sub-block u is
//           weights 16u to 16u + 15: one scale byte, and 8 bytes of which byte j holds weight j in
//           its low nibble and weight j + 8 in its high one.
//           v1 has groups of 4 scales and then their 32 code bytes. v2, slot-major, has all of the
//           row's codes and then all of its scales.
// Numerics: the layout is a uniform, so both run the same arithmetic and give the same bits.
#include "../include/minifloat.wgsl"

struct Shape { in_f: u32, out_f: u32, slot_major: u32 }

@group(0) @binding(0) var<uniform> shape: Shape;

// Byte offsets in the bank. Codes start on a word in both layouts.
struct SubBlock { scale_at: u32, codes_at: u32 }

fn sub_block(expert: u32, o: u32, u: u32) -> SubBlock {
  let row = (expert * shape.out_f + o) * (shape.in_f / 64u * 36u);
  if (bool(shape.slot_major)) { return SubBlock(row + shape.in_f / 2u + u, row + 8u * u); }
  let group = row + 36u * (u / 4u);
  return SubBlock(group + u % 4u, group + 4u + 8u * (u % 4u));
}

// UE4M3, halved. `word` is the one that holds the byte `at`.
fn scale_of(word: u32, at: u32) -> f32 {
  let byte = extractBits(word, 8u * (at % 4u), 8u);
  return select(0.5 * unsigned_minifloat(byte, 4u, 3u), 0.0, byte == 0x7fu);
}

// E2M1, doubled so that it is whole.
const CODE_VALUES = array(0, 1, 2, 3, 4, 6, 8, 12, 0, -1, -2, -3, -4, -6, -8, -12);

// Weight j of a sub-block, before its scale.
fn code_of(words: vec2u, j: u32) -> i32 {
  let byte = j % 8u;
  return CODE_VALUES[extractBits(words[byte / 4u], 8u * (byte % 4u) + 4u * (j / 8u), 4u)];
}

struct Packed { scale: f32, codes: vec2u }

fn load(source: ptr<storage, array<u32>>, at: SubBlock) -> Packed {
  let word = at.codes_at / 4u;
  return Packed(scale_of(source[at.scale_at / 4u], at.scale_at), vec2(source[word], source[word + 1u]));
}
