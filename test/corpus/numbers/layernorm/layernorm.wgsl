// y = (x - mean) / sqrt(variance + eps) * gain along each row of x [rows, width].
// Launch: one invocation for each row.
struct Params { rows: u32, width: u32, eps: f32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> gain: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;

@compute @workgroup_size(16)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= params.rows) { return; }
  let base = id.x * params.width;
  let count = f32(params.width);
  var sum = 0.0;
  for (var i = 0u; i < params.width; i++) { sum += x[base + i]; }
  let mean = sum / count;
  var squares = 0.0;
  for (var i = 0u; i < params.width; i++) {
    let centred = x[base + i] - mean;
    squares += centred * centred;
  }
  let variance = squares / count;
  let scale = inverseSqrt(variance + params.eps);
  for (var i = 0u; i < params.width; i++) { y[base + i] = (x[base + i] - mean) * scale * gain[i]; }
}
