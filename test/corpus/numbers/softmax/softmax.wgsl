// Softmax along each row of x [rows, width].
// Launch: one workgroup for each row.
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;

const SIZE = 32u;
var<workgroup> partial: array<f32, SIZE>;

@compute @workgroup_size(SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let base = group.x * width;
  var peak = -3e38;
  for (var i = 0u; i < width; i++) { peak = max(peak, x[base + i]); }
  var sum = 0.0;
  for (var i = lane; i < width; i += SIZE) { sum += exp(x[base + i] - peak); }
  partial[lane] = sum;
  for (var span = SIZE / 2u; span > 0u; span /= 2u) {
    workgroupBarrier();
    if (lane < span) { partial[lane] += partial[lane + span]; }
  }
  let total = workgroupUniformLoad(&partial[0]);
  for (var i = lane; i < width; i += SIZE) { y[base + i] = exp(x[base + i] - peak) / total; }
}
