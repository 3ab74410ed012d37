@group(0) @binding(0) var<storage, read> q: array<f32>;
@group(0) @binding(1) var<storage, read> k: array<f32>;
@group(0) @binding(2) var<storage, read> v: array<f32>;
@group(0) @binding(3) var<storage, read_write> o: array<f32>;

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let query = id.x / 16u;
  var total = 1e-30;
  var mixed = 0.0;
  for (var key = 0u; key < query; key++) {
    var score = 0.0;
    for (var d = 0u; d < 16u; d++) { score += q[query * 16u + d] * k[key * 16u + d]; }
    total += exp(score / 4);
    mixed += exp(score / 4) * v[key * 16u + id.x % 16u];
  }
  o[id.x] = mixed / total;
}
