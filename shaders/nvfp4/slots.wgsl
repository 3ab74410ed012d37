// What the decode kernels share: one row of a bank times one token, in slots of 32 weights.
// Layout:   q is the token as i8 [in_f], and d is f32 [in_f / 32], the step of each slot.
//           sel is u32, the experts that the token is routed to.
// Numerics: a slot is exact up to its step, which one fma() applies. A team of 32 sums as a tree.
#define TEAM 32
#include "bank.wgsl"
#include "../include/team-sum.wgsl"

@group(0) @binding(1) var<storage, read> q: array<i32>;
@group(0) @binding(2) var<storage, read> d: array<f32>;
@group(0) @binding(3) var<storage, read> sel: array<u32>;

fn sub_block_dot(packed: Packed, u: u32) -> f32 {
  var sum = 0;
  for (var j = 0u; j < 16u; j++) {
    sum += code_of(packed.codes, j) * extractBits(q[4u * u + j / 4u], 8u * (j % 4u), 8u);
  }
  return packed.scale * f32(sum);
}

// The sum of the slots lane, lane + lanes and so on.
fn lane_dot(source: ptr<storage, array<u32>>, expert: u32, o: u32, lane: u32, lanes: u32) -> f32 {
  var total = 0.0;
  for (var slot = lane; slot < shape.in_f / 32u; slot += lanes) {
    var sum = 0.0;
    for (var u = 2u * slot; u < 2u * slot + 2u; u++) {
      sum += sub_block_dot(load(source, sub_block(expert, o, u)), u);
    }
    total = fma(d[slot], sum, total);
  }
  return total;
}
