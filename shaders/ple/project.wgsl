// Matrix times vector: y[r] = sum over i of w[r][i] * x[i].
// Layout:   w is f32 [rows, width], row-major; x is f32 [width]; y is f32 [rows].
// Launch:   ceil(rows / (GROUP / TEAM)) workgroups. A team of invocations shares one row.
// Numerics: each invocation sums its chunks in f32, then the team sums as a tree.
#include "../include/chunk.wgsl"
#include "../include/team-sum.wgsl"

struct Dims { rows: u32, width: u32 }

@group(0) @binding(0) var<storage, read> w: array<Chunk>;
@group(0) @binding(1) var<storage, read> x: array<Chunk>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<uniform> dims: Dims;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let row = id.x / TEAM;
  let lane = local % TEAM;
  let chunks = dims.width / CHUNK;
  var sum = Chunk();
  if (row < dims.rows) {
    for (var i = lane; i < chunks; i += TEAM) { sum += w[row * chunks + i] * x[i]; }
  }
  let product = team_sum(total(sum), local);
  if (lane == 0u && row < dims.rows) { y[row] = product; }
}
