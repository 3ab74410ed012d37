// The softmax of each row. Teams of eight lanes reduce first, and then the four teams.
#include "reduce.wgsl"

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> width: u32;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) row: vec3u, @builtin(local_invocation_index) lane: u32) {
  let first = row.x * width;
  var top = -3e38;
  for (var i = lane; i < width; i += GROUP) { top = max(top, x[first + i]); }
  top = reduce(top, lane, true);
  var sum = 0.0;
  for (var i = lane; i < width; i += GROUP) {
    let weight = exp(x[first + i] - top);
    y[first + i] = weight;
    sum += weight;
  }
  sum = reduce(sum, lane, false);
  for (var i = lane; i < width; i += GROUP) { y[first + i] /= sum; }
}
