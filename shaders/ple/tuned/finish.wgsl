// All of the block after its projections, and the history's advance, in one launch. The three
// norms and the gate need only four sums over a stream, which each workgroup takes for itself.
// Layout:   as in the kernels that it replaces. WIDTH is a multiple of GROUP. The taps are f32, or
//           f16 where HALF_TAPS is defined.
// Launch:   WIDTH / GROUP x streams workgroups. One invocation owns a channel.
// Numerics: f32. Each norm's scale is applied once, to a sum.
const LINES = 4u;
#include "../../include/line-sums.wgsl"

const ROWS = (TAPS - 1) * DILATION;

@group(0) @binding(0) var<storage, read> projected: array<f32>;
@group(0) @binding(1) var<storage, read> value: array<f32>;
@group(0) @binding(2) var<storage, read> hidden: array<f32>;
@group(0) @binding(3) var<storage, read> w_nk: array<f32>;
@group(0) @binding(4) var<storage, read> w_nq: array<f32>;
@group(0) @binding(5) var<storage, read> w_nc: array<f32>;
@group(0) @binding(7) var<storage, read_write> hist: array<f32>;
@group(0) @binding(8) var<storage, read_write> result: array<f32>;
@group(0) @binding(9) var<uniform> eps: f32;
#ifdef HALF_TAPS
@group(0) @binding(6) var<storage, read> w_conv: array<u32>;
fn tap_at(at: u32) -> f32 { return unpack2x16float(w_conv[at / 2u] >> (at % 2u * 16u)).x; }
#else
@group(0) @binding(6) var<storage, read> w_conv: array<f32>;
fn tap_at(at: u32) -> f32 { return w_conv[at]; }
#endif

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) local: u32) {
  let stream = id.y * WIDTH;
  let channel = stream + id.x;
  // Whatever does not wait for the sums is loaded first.
  var past: array<f32, ROWS>;
  for (var row = 0u; row < ROWS; row++) { past[row] = hist[channel * ROWS + row]; }
  var taps: array<f32, TAPS>;
  for (var tap = 0u; tap < TAPS; tap++) { taps[tap] = tap_at(channel * TAPS + tap); }
  let weight = w_nc[channel];

  var sums = vec4f();
  for (var i = 0u; i < WIDTH; i += GROUP) {
    let at = stream + i + local;
    let terms = vec3f(projected[at], hidden[at], value[i + local]);
    sums += vec4f(terms * terms, terms.x * w_nk[at] * terms.y * w_nq[at]);
  }
  for (var line = 0u; line < LINES; line++) { columns[column_of(line, local)] = sums[line]; }
  fold_lines(local);
  let squares = vec3f(line_sum(0u), line_sum(1u), line_sum(2u)) / WIDTH;
  let score = line_sum(3u) * inverseSqrt(squares.x + eps) * inverseSqrt(squares.y + eps) / sqrt(WIDTH);
  let gate = 1.0 / (1.0 + exp(-sign(score) * sqrt(max(abs(score), 1e-6))));
  let gated = value[id.x] * gate;
  let normalized = gated * inverseSqrt(gate * gate * squares.z + eps) * weight;

  var mixed = taps[TAPS - 1] * normalized;
  for (var tap = 0u; tap < TAPS - 1; tap++) { mixed += taps[tap] * past[tap * DILATION]; }
  result[channel] = hidden[channel] + gated + mixed * exp(min(mixed, 0.0)) / (1.0 + exp(-abs(mixed)));
  for (var row = 1u; row < ROWS; row++) { hist[channel * ROWS + row - 1u] = past[row]; }
  hist[channel * ROWS + ROWS - 1u] = normalized;
}
