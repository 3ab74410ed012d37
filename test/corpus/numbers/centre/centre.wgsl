// Readings x, which count from the level `now`, as they count from the level `before`.
// Launch: one invocation for each element.
struct Levels { now: f32, before: f32 }
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;
@group(0) @binding(2) var<uniform> levels: Levels;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&y)) { return; }
  y[id.x] = x[id.x] + (levels.now - levels.before);
}
