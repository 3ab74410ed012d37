// WGSL has no 8 or 16-bit integers, so such data is bound as array<u32> and read by byte offset.
fn bits_of(word: u32, offset: u32, first: u32, count: u32) -> u32 {
  return extractBits(word, offset % 4u * 8u + first, count);
}

fn signed_byte_of(word: u32, offset: u32) -> i32 { return extractBits(i32(word), offset % 4u * 8u, 8u); }

// The finite f16 at an even offset. unpack2x16float may flush a subnormal, and this does not.
fn half_of(word: u32, offset: u32) -> f32 {
  let bits = word >> (offset % 4u * 8u);
  let exponent = extractBits(bits, 10u, 5u);
  let significand = extractBits(bits, 0u, 10u) + select(1024u, 0u, exponent == 0u);
  let magnitude = ldexp(f32(significand), i32(max(exponent, 1u)) - 25);
  return select(magnitude, -magnitude, extractBits(bits, 15u, 1u) == 1u);
}
