@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;

@compute @workgroup_size(1)
fn main(@builtin(workgroup_id) row: vec3u) {
  let first = row.x * width;
  var top = x[first];
  for (var i = 0u; i < width; i++) { top = max(top, x[first + i]); }
  var sum = 0.0;
  for (var i = 0u; i < width; i++) { sum += exp(x[first + i] - top); }
  for (var i = 0u; i < width; i++) { y[first + i] = exp(x[first + i] - top) / sum; }
}
