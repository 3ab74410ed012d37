// FP8 matrix times one token: y[r] = dot(row r, x).
// Layout:   blocks is [rows] rows as in blocks.wgsl; x is f32 [k]; y is f32 [rows].
// Launch:   ceil(rows / 8) workgroups. k is a positive multiple of 32.
// Numerics: as in blocks.wgsl.
#include "blocks.wgsl"

struct Dims { rows: u32, k: u32 }

@group(0) @binding(3) var<uniform> dims: Dims;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let row = id.x / TEAM;
  let lane = local % TEAM;
  var share = f32();
  if (row < dims.rows) { share = lane_dot(row, 0u, dims.k, lane); }
  let product = team_sum(share, local);
  if (row < dims.rows && lane == 0u) { y[row] = product; }
}
