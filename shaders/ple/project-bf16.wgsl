// BF16 weights times a vector: y[r] = sum over i of w[r][i] * x[i].
// Layout:   w is bf16 [rows, width], two to a word; x is f32 [width]; y is f32 [rows]. The width is
//           even, and the rows are a multiple of GROUP / TEAM.
// Launch:   rows / (GROUP / TEAM) workgroups. A team of invocations shares one row.
// Numerics: x is first rounded to BF16, ties to even, unless NATIVE is defined. Sums are in f32.
#include "../include/team-sum.wgsl"

@group(0) @binding(0) var<storage, read> w: array<u32>;
@group(0) @binding(1) var<storage, read> x: array<vec2f>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;

fn activations(pair: u32) -> vec2f {
#ifdef NATIVE
  return x[pair];
#else
  let bits = bitcast<vec2u>(x[pair]);
  let is_odd = extractBits(bits, 16u, 1u);
  return bitcast<vec2f>(((bits + 0x7fffu + is_odd) >> vec2u(16u)) << vec2u(16u));
#endif
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let row = id.x / TEAM;
  let lane = local % TEAM;
  let pairs = arrayLength(&x);
  var sum = 0.0;
  for (var pair = lane; pair < pairs; pair += TEAM) {
    let word = w[row * pairs + pair];
    sum += dot(bitcast<vec2f>(vec2u(word << 16u, word & 0xffff0000u)), activations(pair));
  }
  let product = team_sum(sum, local);
  if (lane == 0u) { y[row] = product; }
}
