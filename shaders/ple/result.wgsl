// The block's output: result = (hidden + gated) + conv_out.
// Layout:   all are f32 [channels].
// Launch:   ceil(channels / CHUNK / 64) workgroups.
// Numerics: two f32 roundings per element.
#include "../include/chunk.wgsl"

@group(0) @binding(0) var<storage, read> hidden: array<Chunk>;
@group(0) @binding(1) var<storage, read> gated: array<Chunk>;
@group(0) @binding(2) var<storage, read> conv_out: array<Chunk>;
@group(0) @binding(3) var<storage, read_write> result: array<Chunk>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x < arrayLength(&result)) { result[id.x] = (hidden[id.x] + gated[id.x]) + conv_out[id.x]; }
}
