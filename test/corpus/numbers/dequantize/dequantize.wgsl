// Decodes Q4_0 and Q8_0 blocks: an f16 scale, then 32 codes in 16 or 32 bytes.
// Launch: one invocation for each element of y.
@group(0) @binding(0) var<storage, read> words: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

fn byte_at(offset: u32) -> u32 {
  return (words[offset / 4u] >> (8u * (offset % 4u))) & 0xffu;
}

fn scale_at(offset: u32) -> f32 {
  return unpack2x16float(words[offset / 4u])[offset / 2u % 2u];
}

@compute @workgroup_size(64)
fn q4_0(@builtin(global_invocation_id) id: vec3u) {
  let block = id.x / 32u * 18u;
  let lane = id.x % 32u;
  let pair = byte_at(block + 2u + lane % 16u);
  let code = select(pair & 15u, pair >> 4u, lane >= 16u);
  y[id.x] = scale_at(block) * (f32(code) - 8.0);
}

@compute @workgroup_size(64)
fn q8_0(@builtin(global_invocation_id) id: vec3u) {
  let start = id.x / 32u * 34u;
  let level = extractBits(i32(byte_at(start + 2u + id.x % 32u)), 0u, 8u);
  y[id.x] = scale_at(start) * f32(level);
}
