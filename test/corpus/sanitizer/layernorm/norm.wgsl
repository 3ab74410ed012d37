// Normalises each row to mean 0 and variance 1, one invocation to a row.
struct Settings { width: u32, eps: f32 }
struct Moments { mean: f32, variance: f32 }

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> settings: Settings;

fn moments(first: u32, unit: f32) -> Moments {
  let count = f32(settings.width);
  var result: Moments;
  for (var i = 0u; i < settings.width; i++) { result.mean += x[first + i] * unit; }
  result.mean /= count;
  for (var i = 0u; i < settings.width; i++) {
    let deviation = x[first + i] * unit - result.mean;
    result.variance += deviation * deviation;
  }
  result.variance /= count;
  return result;
}

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let first = id.x * settings.width;
  let unit = select(1.0, 0x1p-60, abs(x[first]) > 1e15);
  let found = moments(first, unit);
  let scale = inverseSqrt(found.variance + settings.eps * unit);
  for (var i = 0u; i < settings.width; i++) {
    y[first + i] = (x[first + i] * unit - found.mean) * scale;
  }
}
