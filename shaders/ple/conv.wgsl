// Causal, dilated, depthwise convolution of one token, then SiLU.
// Layout:   w_conv is f32 [channels, TAPS], or f16 with HALF_TAPS defined, oldest tap first; hist is
//           f32 [channels, ROWS], oldest row first, with ROWS = (TAPS - 1) * DILATION; normalized and
//           conv_out are f32 [channels].
// Launch:   ceil(channels / 64) workgroups.
// Numerics: taps are summed in f32, oldest first.
const ROWS = (TAPS - 1) * DILATION;

@group(0) @binding(0) var<storage, read> normalized: array<f32>;
@group(0) @binding(1) var<storage, read> hist: array<f32>;
@group(0) @binding(2) var<storage, read_write> conv_out: array<f32>;
#ifdef HALF_TAPS
#include "../include/bytes.wgsl"
@group(0) @binding(3) var<storage, read> w_conv: array<u32>;
fn weight(at: u32) -> f32 { return half_of(w_conv[at / 2u], at * 2u); }
#else
@group(0) @binding(3) var<storage, read> w_conv: array<f32>;
fn weight(at: u32) -> f32 { return w_conv[at]; }
#endif

// exp(-x) would overflow for a very negative x.
fn silu(x: f32) -> f32 {
  let decay = exp(-abs(x));
  return x * select(1.0, decay, x < 0.0) / (1.0 + decay);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let channel = id.x;
  if (channel >= arrayLength(&conv_out)) { return; }
  var sum = 0.0;
#if TAPS > 1
  for (var tap = 0u; tap < TAPS - 1; tap++) {
    sum += weight(channel * TAPS + tap) * hist[channel * ROWS + tap * DILATION];
  }
#endif
  sum += weight(channel * TAPS + TAPS - 1) * normalized[channel];
  conv_out[channel] = silu(sum);
}
