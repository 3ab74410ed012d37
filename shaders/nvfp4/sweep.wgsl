// Decode: y[j][o] = dot(row o of expert sel[j], token). With UP, one launch sweeps a second bank
// into a second output as well.
// Layout:   banks are as in bank.wgsl, and the token as in slots.wgsl. Outputs are f32 [selected, out_f].
// Launch:   out_f x selected workgroups, each of four teams.
// Numerics: as in slots.wgsl, and the teams add up as (0 + 2) + (1 + 3).
#define GROUP 128
#include "slots.wgsl"

@group(0) @binding(4) var<storage, read> bank: array<u32>;
@group(0) @binding(5) var<storage, read_write> y: array<f32>;
#ifdef UP
@group(0) @binding(6) var<storage, read> up_bank: array<u32>;
@group(0) @binding(7) var<storage, read_write> up: array<f32>;
#endif

var<workgroup> teams: array<f32, GROUP / TEAM>;

fn row_dot(source: ptr<storage, array<u32>>, at: vec3u, local: u32) -> f32 {
  let sum = team_sum(lane_dot(source, sel[at.y], at.x, local, GROUP), local);
  if (local % TEAM == 0u) { teams[local / TEAM] = sum; }
  workgroupBarrier();
  return (teams[0] + teams[2]) + (teams[1] + teams[3]);
}

@compute @workgroup_size(GROUP)
fn main(@builtin(workgroup_id) at: vec3u, @builtin(local_invocation_index) local: u32) {
  let index = at.y * shape.out_f + at.x;
  let product = row_dot(&bank, at, local);
  if (local == 0u) { y[index] = product; }
#ifdef UP
  let up_product = row_dot(&up_bank, at, local);
  if (local == 0u) { up[index] = up_product; }
#endif
}
