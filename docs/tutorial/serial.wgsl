// RMS norm, the plain way.
// Launch: one workgroup, of one invocation, for each row.
struct Params { width: u32, eps: f32 }

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> weight: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) row: vec3u) {
  let start = row.x * params.width;
  var sum = 0.0;
  for (var column = 0u; column < params.width; column++) {
    sum += x[start + column] * x[start + column];
  }
  let mean = sum / f32(params.width);
  let scale = inverseSqrt(mean + params.eps);
  for (var column = 0u; column < params.width; column++) {
    y[start + column] = x[start + column] * scale * weight[column];
  }
}
