// The block's output, written over its input: hidden = (hidden + gated) + conv_out.
// Layout:   all are f32 [channels], a multiple of 64.
// Launch:   channels / 64 workgroups.
// Numerics: two f32 roundings per element.
@group(0) @binding(0) var<storage, read_write> hidden: array<f32>;
@group(0) @binding(1) var<storage, read> gated: array<f32>;
@group(0) @binding(2) var<storage, read> conv_out: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  hidden[id.x] = (hidden[id.x] + gated[id.x]) + conv_out[id.x];
}
