// Depth to space: x [channels, 3, 3, height, width] becomes y [channels, 3 * height, 3 * width].
// Launch: one invocation for each element of y.
struct Dims { height: u32, width: u32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> dims: Dims;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&y)) { return; }
  let column = id.x % (3u * dims.width);
  let row = id.x / (3u * dims.width) % (3u * dims.height);
  let channel = id.x / (9u * dims.width * dims.height);
  let plane = channel * 9u + row % 3u * 3u + column % 3u;
  y[id.x] = x[(plane * dims.height + row / 3u) * dims.width + column / 3u];
}
