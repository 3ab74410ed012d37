// The value of the small float in the low bits: `exponent_bits`, then `mantissa_bits`. It is exact on
// every adapter, subnormals included. The caller handles codes for infinity and NaN.
fn unsigned_minifloat(bits: u32, exponent_bits: u32, mantissa_bits: u32) -> f32 {
  let mantissa = extractBits(bits, 0u, mantissa_bits);
  let exponent = extractBits(bits, mantissa_bits, exponent_bits);
  let bias = (1u << (exponent_bits - 1u)) - 1u;
  let significand = (min(exponent, 1u) << mantissa_bits) + mantissa;
  let unit = (max(exponent, 1u) + 127u - bias - mantissa_bits) << 23u;
  return f32(significand) * bitcast<f32>(unit);
}

// The same with a sign bit above the exponent.
fn minifloat(bits: u32, exponent_bits: u32, mantissa_bits: u32) -> f32 {
  let sign = (bits >> (mantissa_bits + exponent_bits)) << 31u;
  return bitcast<f32>(sign | bitcast<u32>(unsigned_minifloat(bits, exponent_bits, mantissa_bits)));
}
