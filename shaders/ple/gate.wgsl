// The gate of each stream: sigmoid of the signed root of dot(key, norm(hidden)) / sqrt(width).
// Layout:   key, hidden and w_nq are f32 [streams, width]; gate is f32 [streams].
// Launch:   one workgroup per stream.
// Numerics: f32 tree sums; the norm's scale is applied once, to the sum.
#define TEAM GROUP
#include "../include/chunk.wgsl"
#include "../include/team-sum.wgsl"

struct Dims { width: u32, eps: f32 }

@group(0) @binding(0) var<storage, read> key: array<Chunk>;
@group(0) @binding(1) var<storage, read> hidden: array<Chunk>;
@group(0) @binding(2) var<storage, read> w_nq: array<Chunk>;
@group(0) @binding(3) var<storage, read_write> gate: array<f32>;
@group(0) @binding(4) var<uniform> dims: Dims;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) stream: vec3u, @builtin(local_invocation_index) local: u32) {
  let chunks = dims.width / CHUNK;
  let first = stream.x * chunks;
  var squares = Chunk();
  var products = Chunk();
  for (var i = local; i < chunks; i += GROUP) {
    let query = hidden[first + i];
    squares += query * query;
    products += key[first + i] * query * w_nq[first + i];
  }
  let width = f32(dims.width);
  let scale = inverseSqrt(team_sum(total(squares), local) / width + dims.eps);
  let score = team_sum(total(products), local) * scale / sqrt(width);
  if (local == 0u) {
    let root = sign(score) * sqrt(max(abs(score), 1e-6));
    gate[stream.x] = 1.0 / (1.0 + exp(-root));
  }
}
