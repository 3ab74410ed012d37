// Both projections of a token in one launch: value = w_value * emb, and projected = w_key * emb.
// Layout:   as in ../project.wgsl, with WIDTH a multiple of 4 * TEAM and of GROUP / TEAM.
// Launch:   (streams + 1) * WIDTH / (GROUP / TEAM) workgroups, the value's first.
// Numerics: as in ../project.wgsl.
#include "../../include/team-sum.wgsl"

const QUADS = WIDTH / 4u;

@group(0) @binding(0) var<storage, read> emb: array<vec4f>;
@group(0) @binding(1) var<storage, read> w_value: array<vec4f>;
@group(0) @binding(2) var<storage, read> w_key: array<vec4f>;
@group(0) @binding(3) var<storage, read_write> value: array<f32>;
@group(0) @binding(4) var<storage, read_write> projected: array<f32>;

// The count of loads is a constant, so that the compiler can issue them all at once.
fn lane_dot(w: ptr<storage, array<vec4f>>, row: u32, lane: u32) -> f32 {
  var sum = vec4f();
  for (var i = 0u; i < QUADS; i += TEAM) { sum += w[row * QUADS + i + lane] * emb[i + lane]; }
  return dot(sum, vec4f(1));
}

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let row = id.x / TEAM;
  let lane = local % TEAM;
  var share: f32;
  if (row < WIDTH) { share = lane_dot(&w_value, row, lane); } else { share = lane_dot(&w_key, row - WIDTH, lane); }
  let product = team_sum(share, local);
  if (lane != 0u) { return; }
  if (row < WIDTH) { value[row] = product; } else { projected[row - WIDTH] = product; }
}
