// y = alpha * x + y in place, and z = alpha * x + y four at a time.
// Launch: one invocation for each element of y, or for each four of z.
struct Params { n: u32, alpha: f32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<storage, read_write> z: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;

@compute @workgroup_size(64)
fn in_place(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < params.n) { y[id.x] += params.alpha * x[id.x]; }
}

@compute @workgroup_size(64)
fn by_four(@builtin(global_invocation_id) id: vec3u) {
  for (var lane = 0u; lane < 4u; lane++) {
    let i = 4u * id.x + lane;
    if (i < params.n) { z[i] = params.alpha * x[i] + y[i]; }
  }
}
