// sweep.wgsl and combine.wgsl in one launch, with one team for each selected expert.
// Layout:   as in those two.
// Launch:   out_f workgroups. It needs in_f <= 1024 and at most 8 selected experts.
// Numerics: the same bits as the two. With one slot per lane, the sweep's other teams add only zeros.
#define GROUP 256
#include "slots.wgsl"

@group(0) @binding(4) var<storage, read> bank: array<u32>;
@group(0) @binding(5) var<storage, read> route_w: array<f32>;
@group(0) @binding(6) var<storage, read> md: array<f32>;
@group(0) @binding(7) var<storage, read_write> out: array<f32>;

var<workgroup> products: array<f32, GROUP / TEAM>;

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) local: u32) {
  let team = local / TEAM;
  let lane = local % TEAM;
  var share = f32();
  if (team < arrayLength(&sel)) { share = lane_dot(&bank, sel[team], at.x, lane, TEAM); }
  let product = team_sum(share, local);
  if (lane == 0u) { products[team] = product; }
  workgroupBarrier();
  if (local != 0u) { return; }
  var sum = 0.0;
  for (var j = 0u; j < arrayLength(&sel); j++) { sum = fma(route_w[j] * md[sel[j]], products[j], sum); }
  out[at.x] = sum;
}
