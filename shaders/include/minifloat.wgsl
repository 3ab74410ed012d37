// The value of a small float: a sign bit, then `exponent_bits`, then `mantissa_bits`. It is exact,
// subnormals included, on every adapter. No code means infinity or NaN: the caller handles those.
fn minifloat(bits: u32, exponent_bits: u32, mantissa_bits: u32) -> f32 {
  let mantissa = extractBits(bits, 0u, mantissa_bits);
  let exponent = extractBits(bits, mantissa_bits, exponent_bits);
  let sign = extractBits(bits, mantissa_bits + exponent_bits, 1u);
  let bias = (1u << (exponent_bits - 1u)) - 1u;
  let significand = (min(exponent, 1u) << mantissa_bits) + mantissa;
  let unit = (sign << 31u) + ((max(exponent, 1u) + 127u - bias - mantissa_bits) << 23u);
  return f32(significand) * bitcast<f32>(unit);
}
