// RMS norm: y = x / sqrt(mean(x * x) + eps) * weight, along each row. It has one fault.
// Launch: one workgroup for each row. The host defines WG_SIZE, a power of two.
struct Params { width: u32, eps: f32 }

@group(0) @binding(0) var<storage, read_write> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> weight: array<f32>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<uniform> params: Params;

var<workgroup> sums: array<f32, WG_SIZE>;

@compute @workgroup_size(WG_SIZE)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  let start = row.x * params.width;
  var sum = 0.0;
  for (var column = lane; column < params.width; column += WG_SIZE) {
    sum += x[start + column] * x[start + column];
  }
  sums[lane] = sum;
  workgroupBarrier();
  for (var half = WG_SIZE / 2u; half > 0; half /= 2) {
    if (lane < half) { sums[lane] += sums[lane + half]; }
    workgroupBarrier();
  }
  let mean = sums[0] / f32(params.width - 1);
  let scale = inverseSqrt(mean + params.eps);
  for (var column = lane; column < params.width; column += WG_SIZE) {
    y[start + column] = x[start + column] * scale * weight[column];
  }
}
