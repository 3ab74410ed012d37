// What the tuned FP8 kernels share: 16-byte loads of 34-byte blocks, four codes decoded at a time,
// and the forms of the result. A workgroup takes LINES rows of weights, its lines. With SWIGLU, the
// second half of them are the up rows of the first.
// Layout:   as in ../gemm.wgsl, but blocks is padded to a multiple of 16 bytes. RESIDUAL and SWIGLU
//           are 0 or 1. With OVERWRITE, y = dot(r), as in ../gemv.wgsl.
// Numerics: codes and scales pass through f16, so the adapter must keep f16 subnormals.
struct Dims { rows: u32, batch: u32, k: u32 }

@group(0) @binding(0) var<storage, read> blocks: array<vec4u>;
@group(0) @binding(2) var<storage, read_write> y: array<f32>;
@group(0) @binding(3) var<uniform> dims: Dims;
#if RESIDUAL
@group(0) @binding(4) var<storage, read> residual: array<f32>;
#endif

#define MATRICES (SWIGLU + 1u)
#define TILE_ROWS (LINES / MATRICES)

fn row_blocks() -> u32 { return dims.k / 32u; }

// A row past the end repeats the last, and is never stored.
fn first_block(matrix: u32, row: u32) -> u32 {
  return (matrix * dims.rows + min(row, dims.rows - 1u)) * row_blocks();
}

// The 48 aligned bytes that hold a block. Block b starts b % 8 halfwords in: its skew.
struct Window { head: vec4u, middle: vec4u, tail: vec4u }

fn window_of(block: u32) -> Window {
  let at = 2u * block + block / 8u;
  return Window(blocks[at], blocks[at + 1u], blocks[at + 2u]);
}

// The codes in the tail fit exactly where the head holds the block before. With this in place of
// the head, the first 32 bytes are the block's codes, rotated by the skew.
fn wrapped_head(window: Window, skew: u32) -> vec4u {
  let low = select(vec4u(), vec4u(0xffffu), vec4u(0, 2, 4, 6) < vec4u(skew));
  let mask = select(low, ~vec4u(), vec4u(1, 3, 5, 7) < vec4u(skew));
  return (window.tail & mask) | (window.head & ~mask);
}

// The block's codes in their own order.
fn ordered_codes(window: Window, skew: u32) -> array<vec4u, 2> {
  let head = wrapped_head(window, skew);
  let a = select(head, vec4u(head.zw, window.middle.xy), bool(skew & 4u));
  let b = select(window.middle, vec4u(window.middle.zw, head.xy), bool(skew & 4u));
  let c = select(a, vec4u(a.yzw, b.x), bool(skew & 2u));
  let d = select(b, vec4u(b.yzw, a.x), bool(skew & 2u));
  return array(
    select(c, (c >> vec4u(16)) | (vec4u(c.yzw, d.x) << vec4u(16)), bool(skew & 1u)),
    select(d, (d >> vec4u(16)) | (vec4u(d.yzw, c.x) << vec4u(16)), bool(skew & 1u)),
  );
}

fn scale_of(window: Window, skew: u32) -> f32 {
  let pair = select(window.tail.xy, window.tail.zw, bool(skew & 4u));
  let word = select(pair.x, pair.y, bool(skew & 2u));
  return unpack2x16float(word >> (16u * (skew & 1u))).x;
}

// halves() gives codes 0 and 2, then 1 and 3, as pairs of f16 that count in CODE_UNIT.
#if E5M2
const CODE_UNIT = 1.0;

fn halves(codes: u32) -> vec2u {
  // Only an exponent of all ones carries into bit 7.
  let special = ((codes & 0x7c7c7c7cu) + 0x04040404u) & 0x80808080u;
  let finite = codes & ~(special - (special >> 7u));
  return vec2u(finite << 8u, finite) & vec2u(0xff00ff00u);
}
#else
const CODE_UNIT = 256.0;

fn halves(codes: u32) -> vec2u {
  let magnitudes = codes & 0x7f7f7f7fu;
  // Only NaN carries into bit 7. One more turns it into 0x80, which the mask below makes 0.
  let finite = magnitudes + (((magnitudes + 0x01010101u) & 0x80808080u) >> 7u);
  let signs = vec2u(codes << 8u, codes) & vec2u(0x80008000u);
  return (vec2u(finite << 7u, finite >> 1u) & vec2u(0x3f803f80u)) | signs;
}
#endif

fn decode(codes: u32) -> vec4f {
  let pairs = halves(codes);
  return vec4f(unpack2x16float(pairs.x), unpack2x16float(pairs.y)).xzyw;
}

// Four instructions, where sum + dot(a, b) takes five.
fn add_dot(sum: f32, a: vec4f, b: vec4f) -> f32 {
  return fma(a.w, b.w, fma(a.z, b.z, fma(a.y, b.y, fma(a.x, b.x, sum))));
}

fn store(token: u32, row: u32, dots: array<f32, MATRICES>) {
  if (token >= dims.batch || row >= dims.rows) { return; }
  let at = token * dims.rows + row;
#if SWIGLU
  y[at] = dots[0] * exp(min(dots[0], 0.0)) / (1.0 + exp(-abs(dots[0]))) * dots[1];
#elif RESIDUAL
  y[at] = residual[at] + dots[0];
#elif OVERWRITE
  y[at] = dots[0];
#else
  y[at] += dots[0];
#endif
}
