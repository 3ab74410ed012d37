// Rotates neighbouring pairs of x [tokens, width] by angles from tables [tokens, width / 2].
// Launch: one invocation for each pair.
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read> sines: array<f32>;
@group(0) @binding(2) var<storage, read> cosines: array<f32>;
@group(0) @binding(3) var<storage, read_write> y: array<f32>;
@group(0) @binding(4) var<uniform> width: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let pairs = width / 2u;
  let pair = id.x % pairs;
  let base = id.x / pairs * width;
  let turn = vec2(cosines[id.x], sines[id.x]);
  let v = vec2(x[base + 2u * pair], x[base + 2u * pair + 1u]);
  y[base + 2u * pair] = v.x * turn.x - v.y * turn.y;
  y[base + 2u * pair + 1u] = v.x * turn.y + v.y * turn.x;
}
