// RMS norm of each stream: y = x / sqrt(mean(x^2) + eps) * weight.
// Layout:   x, weight and y are f32 [streams, width].
// Launch:   one workgroup per stream.
// Numerics: the mean is an f32 tree sum.
#define TEAM GROUP
#include "../include/chunk.wgsl"
#include "../include/team-sum.wgsl"

struct Dims { width: u32, eps: f32 }

@group(0) @binding(0) var<storage, read> x: array<Chunk>;
@group(0) @binding(1) var<storage, read> weight: array<Chunk>;
@group(0) @binding(2) var<storage, read_write> y: array<Chunk>;
@group(0) @binding(3) var<uniform> dims: Dims;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) stream: vec3u, @builtin(local_invocation_index) local: u32) {
  let chunks = dims.width / CHUNK;
  let first = stream.x * chunks;
  var squares = Chunk();
  for (var i = local; i < chunks; i += GROUP) {
    let value = x[first + i];
    squares += value * value;
  }
  let scale = inverseSqrt(team_sum(total(squares), local) / f32(dims.width) + dims.eps);
  for (var i = local; i < chunks; i += GROUP) {
    y[first + i] = x[first + i] * scale * weight[first + i];
  }
}
