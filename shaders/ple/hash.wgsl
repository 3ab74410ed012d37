// The table rows of each token: a 64-bit hash of its last two and three ids, for 16 heads.
// Layout:   contexts is i32 [tokens, 3]: the id two back, the id one back, the token itself. A
//           negative id is missing. multipliers is u64 [3], newest id first; vocab and first_row are
//           u32 [16], with vocab below 2^28; rows is u32 [tokens, 16].
// Launch:   one workgroup per token.
// Numerics: exact. A u64 is a vec2u, low word first.
const HEADS = 16u;
const EOS = 248044;

@group(0) @binding(0) var<storage, read> contexts: array<array<i32, 3>>;
@group(0) @binding(1) var<storage, read> multipliers: array<vec2u, 3>;
@group(0) @binding(2) var<storage, read> vocab: array<u32, HEADS>;
@group(0) @binding(3) var<storage, read> first_row: array<u32, HEADS>;
@group(0) @binding(4) var<storage, read_write> rows: array<u32>;

// The high word of a * b, from 16-bit halves whose products cannot overflow.
fn high_product(a: u32, b: u32) -> u32 {
  let low = (a & 0xffffu) * (b & 0xffffu);
  let first = (a >> 16u) * (b & 0xffffu) + (low >> 16u);
  let second = (a & 0xffffu) * (b >> 16u) + (first & 0xffffu);
  return (a >> 16u) * (b >> 16u) + (first >> 16u) + (second >> 16u);
}

fn times(id: i32, wide: vec2u) -> vec2u {
  return vec2u(u32(id) * wide.x, u32(id) * wide.y + high_product(u32(id), wide.x));
}

// Long division, four bits at a time.
fn remainder(wide: vec2u, divisor: u32) -> u32 {
  var rest = wide.y % divisor;
  for (var nibble = 0u; nibble < 8u; nibble++) {
    rest = (rest * 16u + extractBits(wide.x, 28u - 4u * nibble, 4u)) % divisor;
  }
  return rest;
}

@compute @workgroup_size(HEADS)
fn main(@builtin(workgroup_id) token: vec3u, @builtin(local_invocation_index) head: u32) {
  let ids = contexts[token.x];
  // A missing id reads as EOS, and so does all that is older than an EOS.
  let newer = select(ids[1], EOS, ids[1] < 0);
  let older = select(ids[0], EOS, ids[0] < 0 || newer == EOS);
  var hash = times(ids[2], multipliers[0]) ^ times(newer, multipliers[1]);
  if (head >= HEADS / 2u) { hash ^= times(older, multipliers[2]); }
  rows[token.x * HEADS + head] = first_row[head] + remainder(hash, vocab[head]);
}
