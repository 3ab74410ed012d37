// The weighted sum of a token's experts that ran on the card. A slot at HOST is left unread. Any
// other place from `cards` up raises a fault, and makes every value of its token NaN.
// Layout:   down is f32 [m, SLOTS, n]; w is f32 [m, pitch]; sel is u32 [m, SLOTS]; out holds the
//           bits of f32 [m, n], since WGSL arithmetic cannot be relied on to carry a NaN.
// Launch:   ceil(m * n / 256) workgroups.
// Numerics: one fma() per slot, ascending from +0. An adapter may round it once or twice.
#include "fault.wgsl"

const NAN_BITS = 0x7fc00000u;

struct Args { n: u32, m: u32, cards: u32, pitch: u32, layer: u32 }

@group(0) @binding(1) var<storage, read> down: array<f32>;
@group(0) @binding(2) var<storage, read> w: array<f32>;
@group(0) @binding(3) var<storage, read> sel: array<u32>;
@group(0) @binding(4) var<storage, read_write> out: array<u32>;
@group(0) @binding(5) var<uniform> args: Args;

override SLOTS: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let token = id.x / args.n;
  let d = id.x % args.n;
  if (token >= args.m) { return; }
  var sum = 0.0;
  var invalid = false;
  for (var j = 0u; j < SLOTS; j++) {
    let slot = token * SLOTS + j;
    let place = sel[slot];
    if (place < args.cards) {
      sum = fma(down[slot * args.n + d], w[token * args.pitch + j], sum);
    } else if (place != HOST) {
      invalid = true;
    }
  }
  out[id.x] = select(bitcast<u32>(sum), NAN_BITS, invalid);
  if (invalid && d == 0u) { raise(args.layer, SITE_EXPERT_ID); }
}
