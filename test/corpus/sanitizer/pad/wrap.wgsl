// Pads an image by wrapping it around its edges.
struct Geometry { size: vec2i, before: vec2i, padded: vec2i }

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> geometry: Geometry;

fn flat(at: vec2i, size: vec2i) -> i32 { return dot(at, vec2i(1, size.x)); }

@compute @workgroup_size(4, 4)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let to = vec2i(id.xy);
  if (any(to >= geometry.padded)) { return; }
  var source = (to - geometry.before) % geometry.size;
  source += select(vec2i(), geometry.size, source < vec2i());
  y[flat(to, geometry.padded)] = x[flat(source, geometry.size)];
}
