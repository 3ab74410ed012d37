// 2-bit weights times 8-bit activations: y[r] = sum over i of w[r][i] * x[i].
// Layout:   a weight is scale * (code - 1), with one f16 scale for 64 codes, four codes to a byte,
//           lowest bits first. By default codes and scales are two planes and x is Q8_0. With Q8_1
//           defined, w is Q2_0 blocks (the scale, then the codes) and x is Q8_1. y is f32 [rows].
// Launch:   rows / (GROUP / TEAM) workgroups, a whole number. A team of invocations shares one row.
// Numerics: each 32 products are summed as integers, then scaled and summed in f32.
#include "../include/bytes.wgsl"
#include "../include/team-sum.wgsl"

@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;
#ifdef Q8_1
const HEAD = 4u;
@group(0) @binding(3) var<storage, read> w: array<u32>;

fn scale_of(block: u32) -> f32 { return half_of(w[block * 18u / 4u], block * 18u); }

fn code_of(block: u32, i: u32) -> u32 {
  let at = block * 18u + 2u + i / 4u;
  return bits_of(w[at / 4u], at, i % 4u * 2u, 2u);
}
#else
const HEAD = 2u;
@group(0) @binding(3) var<storage, read> codes: array<u32>;
@group(0) @binding(4) var<storage, read> scales: array<u32>;

fn scale_of(block: u32) -> f32 { return half_of(scales[block / 2u], block * 2u); }

fn code_of(block: u32, i: u32) -> u32 {
  return extractBits(codes[block * 4u + i / 16u], i % 16u * 2u, 2u);
}
#endif

// One block of x against half a block of the row.
fn block_product(row: u32, part: u32) -> f32 {
  let block = row * (width / 64u) + part / 2u;
  let start = part * (HEAD + 32u);
  var sum = 0;
  for (var j = 0u; j < 32u; j++) {
    let code = code_of(block, part % 2u * 32u + j);
    let at = start + HEAD + j;
    sum += (i32(code) - 1) * signed_byte_of(x[at / 4u], at);
  }
  return scale_of(block) * half_of(x[start / 4u], start) * f32(sum);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let row = id.x / TEAM;
  let lane = local % TEAM;
  var sum = 0.0;
  for (var part = lane; part < width / 32u; part += TEAM) { sum += block_product(row, part); }
  let product = team_sum(sum, local);
  if (lane == 0u) { y[row] = product; }
}
