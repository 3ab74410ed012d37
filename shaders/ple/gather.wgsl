// Decodes the table rows that the host has gathered, one after another, into the embedding.
// Layout:   blocks is IQ4_NL: an f16 scale, then 16 bytes, of which byte j holds value j in its low
//           half and value j + 16 in its high half. emb is f32, 32 values for each block.
// Launch:   one workgroup per block.
// Numerics: exact.
#include "../include/bytes.wgsl"

const LEVELS = array<f32, 16>(-127, -104, -83, -65, -49, -35, -22, -10, 1, 13, 25, 38, 53, 69, 89, 113);

@group(0) @binding(0) var<storage, read> blocks: array<u32>;
@group(0) @binding(1) var<storage, read_write> emb: array<f32>;

@compute @workgroup_size(32)
fn main(@builtin(workgroup_id) block: vec3u, @builtin(local_invocation_index) j: u32) {
  let start = block.x * 18u;
  let at = start + 2u + j % 16u;
  let code = bits_of(blocks[at / 4u], at, j / 16u * 4u, 4u);
  emb[block.x * 32u + j] = half_of(blocks[start / 4u], start) * LEVELS[code];
}
