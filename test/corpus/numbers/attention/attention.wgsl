// Causal attention over q, k and v [heads, tokens, depth]. `scores` is [heads, tokens, tokens],
// and `merged` is [tokens, heads * depth].
// Launch: one invocation for each head and token.
struct Dims { heads: u32, tokens: u32, depth: u32 }
@group(0) @binding(0) var<storage, read> q: array<f32>;
@group(0) @binding(1) var<storage, read> k: array<f32>;
@group(0) @binding(2) var<storage, read> v: array<f32>;
@group(0) @binding(3) var<storage, read_write> scores: array<f32>;
@group(0) @binding(4) var<storage, read_write> merged: array<f32>;
@group(0) @binding(5) var<uniform> dims: Dims;

@compute @workgroup_size(8)
fn score(@builtin(global_invocation_id) id: vec3u) {
  let query = id.x % dims.tokens;
  for (var key = 0u; key < dims.tokens; key++) {
    var sum = 0.0;
    for (var d = 0u; d < dims.depth; d++) {
      sum += q[id.x * dims.depth + d] * k[(id.x - query + key) * dims.depth + d];
    }
    scores[id.x * dims.tokens + key] = select(sum / sqrt(f32(dims.depth)), -1e9, key > query);
  }
}

@compute @workgroup_size(8)
fn mix(@builtin(global_invocation_id) id: vec3u) {
  let head = id.x / dims.tokens;
  let token = id.x % dims.tokens;
  let row = id.x * dims.tokens;
  var peak = -3e38;
  for (var key = 0u; key < dims.tokens; key++) { peak = max(peak, scores[row + key]); }
  for (var d = 0u; d < dims.depth; d++) {
    var sum = 0.0;
    var total = 0.0;
    for (var key = 0u; key < dims.tokens; key++) {
      let weight = exp(scores[row + key] - peak);
      sum += weight * v[(head * dims.tokens + key) * dims.depth + d];
      total += weight;
    }
    merged[(token * dims.heads + head) * dims.depth + d] = sum / total;
  }
}
