// Hands one token to the host tier, and looks up the place of each of its SLOTS experts.
// Layout:   image word 0 gets the sequence number, 16 + s the id of slot s, 32 + s its weight and
//           64 + d the value x[d]. Every other word stays. sel[s] = map[row + id], or HOST with a
//           fault where id >= experts.
// Launch:   ceil(n / 256) workgroups, with n >= SLOTS.
// Numerics: none. Weights and values move as bits.
#include "fault.wgsl"

const IDS_AT = 16u;
const WEIGHTS_AT = 32u;
const VALUES_AT = 64u;

struct Args { n: u32, sequence: u32, experts: u32, row: u32, layer: u32 }

@group(0) @binding(1) var<storage, read> x: array<u32>;
@group(0) @binding(2) var<storage, read> ids: array<u32>;
@group(0) @binding(3) var<storage, read> weights: array<u32>;
@group(0) @binding(4) var<storage, read> map: array<u32>;
@group(0) @binding(5) var<storage, read_write> image: array<u32>;
@group(0) @binding(6) var<storage, read_write> sel: array<u32>;
@group(0) @binding(7) var<uniform> args: Args;

override SLOTS: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) invocation: vec3u) {
  let d = invocation.x;
  if (d >= args.n) { return; }
  image[VALUES_AT + d] = x[d];
  if (d >= SLOTS) { return; }
  if (d == 0u) { image[d] = args.sequence; }
  let id = ids[d];
  image[IDS_AT + d] = id;
  image[WEIGHTS_AT + d] = weights[d];
  if (id < args.experts) {
    sel[d] = map[args.row + id];
  } else {
    sel[d] = HOST;
    raise(args.layer, SITE_EXPERT_ID);
  }
}
