// 3 x 3 average pooling of x [channels, height, width], over the pixels that lie inside the image.
// Launch: ceil(width / 8) x ceil(height / 8) x channels workgroups.
struct Dims { channels: u32, height: u32, width: u32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> dims: Dims;

@compute @workgroup_size(8, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= dims.width || id.y >= dims.height) { return; }
  var sum = 0.0;
  var count = 0.0;
  for (var row = max(id.y, 1u) - 1u; row < min(id.y + 2u, dims.height); row++) {
    for (var column = max(id.x, 1u) - 1u; column < min(id.x + 2u, dims.width); column++) {
      sum += x[(id.z * dims.height + row) * dims.width + column];
      count += 1.0;
    }
  }
  y[(id.z * dims.height + id.y) * dims.width + id.x] = sum / count;
}
