// Scales the one value vector by each stream's gate: gated[g][i] = value[i] * gate[g].
// Layout:   value is f32 [width]; gate is f32 [streams]; gated is f32 [streams, width].
// Launch:   ceil(streams * width / CHUNK / 64) workgroups.
// Numerics: one f32 rounding per element.
#include "../include/chunk.wgsl"

@group(0) @binding(0) var<storage, read> value: array<Chunk>;
@group(0) @binding(1) var<storage, read> gate: array<f32>;
@group(0) @binding(2) var<storage, read_write> gated: array<Chunk>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let chunks = arrayLength(&value);
  if (id.x < arrayLength(&gated)) { gated[id.x] = value[id.x % chunks] * gate[id.x / chunks]; }
}
