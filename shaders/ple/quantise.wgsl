// Quantises activations to blocks of 32 signed bytes with the scale max|x| / 127.
// Layout:   x is f32 [width], a multiple of 64. blocks is Q8_0 (f16 scale, codes) or, with Q8_1
//           defined, Q8_1 (f16 scale, f16 sum of x, codes).
// Launch:   ceil(width / 64 / 64) workgroups. An invocation owns two blocks, which fill whole words.
// Numerics: Q8_0 rounds ties to even, and Q8_1 away from zero. Near a tie, the adapter's division
//           decides. f16 values are rounded to nearest even.
#ifdef Q8_1
const HEAD = 4u;
fn rounded(x: f32) -> f32 { return sign(x) * floor(abs(x) + 0.5); }
#else
const HEAD = 2u;
fn rounded(x: f32) -> f32 { return nearest_even(x); }
#endif
const WORDS = (HEAD + 32u) / 2u;

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> blocks: array<array<u32, WORDS>>;

var<private> words: array<u32, WORDS>;

fn put(value: u32, offset: u32) { words[offset / 4u] |= value << (offset % 4u * 8u); }

// round() should do this, but lavapipe with 512-bit vectors breaks ties another way.
fn nearest_even(x: f32) -> f32 {
  let up = floor(x + 0.5);
  return select(up, 2.0 * floor(up / 2.0), up - x == 0.5);
}

// pack2x16float may round either way, and may flush.
fn half_bits(value: f32) -> u32 {
  let exponent = max(i32(extractBits(bitcast<u32>(value), 23u, 8u)) - 127, -14);
  let significand = u32(nearest_even(ldexp(abs(value), 10 - exponent)));
  return (bitcast<u32>(value) >> 31u) * 0x8000u + u32(exponent + 14) * 1024u + significand;
}

fn quantise(first: u32, start: u32) {
  var peak = 0.0;
  var sum = 0.0;
  for (var j = 0u; j < 32u; j++) {
    peak = max(peak, abs(x[first + j]));
    sum += x[first + j];
  }
  let scale = peak / 127.0;
  put(half_bits(scale), start);
#ifdef Q8_1
  put(half_bits(sum), start + 2u);
#endif
  if (peak == 0.0) { return; }
  for (var j = 0u; j < 32u; j++) {
    put(u32(rounded(x[first + j] / scale) + 128.0) ^ 128u, start + HEAD + j);
  }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&blocks)) { return; }
  quantise(id.x * 64u, 0u);
  quantise(id.x * 64u + 32u, HEAD + 32u);
  blocks[id.x] = words;
}
