// What the FP8 kernels share: one row of weights times one column of x.
// Layout:   a row is k / 32 blocks of 34 bytes: 32 codes, then an f16 scale. The codes are E5M2
//           where E5M2 is 1, else E4M3FN. A code for NaN or infinity counts as 0.
//           Column c of x is the k values from x[c * k].
// Launch:   a workgroup covers 8 rows, with a team of 32 lanes for each.
// Numerics: a lane sums every 32nd block in f32, then the team sums as a tree.
#define GROUP 256
#define TEAM 32
#include "../include/minifloat.wgsl"
#include "../include/team-sum.wgsl"

const BLOCK_CODES = 32u;
const BLOCK_BYTES = 34u;

@group(0) @binding(0) var<storage, read> blocks: array<u32>;
@group(0) @binding(1) var<storage, read> x: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

// This byte and the rest of its word. Every second block starts in the middle of a word, but no
// scale spans two.
fn bits_from(byte: u32) -> u32 {
  return blocks[byte / 4u] >> (8u * (byte % 4u));
}

// Only the low byte counts.
fn decode(code: u32) -> f32 {
#if E5M2
  return select(minifloat(code, 5u, 2u), 0.0, (code & 0x7cu) == 0x7cu);
#else
  return select(minifloat(code, 4u, 3u), 0.0, (code & 0x7fu) == 0x7fu);
#endif
}

// This lane's share of the product.
fn lane_dot(row: u32, column: u32, k: u32, lane: u32) -> f32 {
  let row_blocks = k / BLOCK_CODES;
  var total = 0.0;
  for (var block = lane; block < row_blocks; block += TEAM) {
    let start = (row * row_blocks + block) * BLOCK_BYTES;
    var sum = 0.0;
    for (var j = 0u; j < BLOCK_CODES; j++) {
      sum += decode(bits_from(start + j)) * x[column * k + block * BLOCK_CODES + j];
    }
    total += minifloat(bits_from(start + BLOCK_CODES), 5u, 10u) * sum;
  }
  return total;
}
