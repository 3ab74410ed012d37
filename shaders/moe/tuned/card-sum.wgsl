// The sum of ../card-sum.wgsl with 16-byte loads, all of which are issued before the first is used.
// Layout:   as in ../card-sum.wgsl, with n a multiple of 4.
// Launch:   ceil(n / 4 / GROUP) x m workgroups.
// Numerics: the same bits as ../card-sum.wgsl.
#include "../fault.wgsl"

const NAN_BITS = 0x7fc00000u;

struct Args { n: u32, cards: u32, pitch: u32, layer: u32 }

@group(0) @binding(1) var<storage, read> down: array<vec4f>;
@group(0) @binding(2) var<storage, read> w: array<f32>;
@group(0) @binding(3) var<storage, read> sel: array<u32>;
@group(0) @binding(4) var<storage, read_write> out: array<vec4u>;
@group(0) @binding(5) var<uniform> args: Args;

@compute @workgroup_size(GROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let quads = args.n / 4u;
  if (id.x >= quads) { return; }
  // A slot that is left unread adds 0 * 0, which changes no sum that starts from +0.
  var values: array<vec4f, SLOTS>;
  var weights: array<f32, SLOTS>;
  var invalid = false;
  for (var j = 0u; j < SLOTS; j++) {
    let slot = id.y * SLOTS + j;
    let place = sel[slot];
    invalid |= place >= args.cards && place != HOST;
    if (place < args.cards) {
      values[j] = down[slot * quads + id.x];
      weights[j] = w[id.y * args.pitch + j];
    }
  }
  var sum = vec4f();
  for (var j = 0u; j < SLOTS; j++) { sum = fma(values[j], vec4f(weights[j]), sum); }
  out[id.y * quads + id.x] = select(bitcast<vec4u>(sum), vec4u(NAN_BITS), invalid);
  if (invalid && id.x == 0u) { raise(args.layer, SITE_EXPERT_ID); }
}
