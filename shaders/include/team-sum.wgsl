// A tree sum over each TEAM neighbouring invocations of a workgroup of GROUP. Both are powers of
// two. It uses workgroup memory, so it is right at any subgroup size.
var<workgroup> partial: array<f32, GROUP>;

// Every invocation of the workgroup must call it, and each gets its own team's sum.
fn team_sum(value: f32, local: u32) -> f32 {
  let lane = local % TEAM;
  partial[local] = value;
  workgroupBarrier();
  for (var reach = u32(TEAM) / 2u; reach > 0u; reach /= 2u) {
    if (lane < reach) { partial[local] += partial[local + reach]; }
    workgroupBarrier();
  }
  let sum = partial[local - lane];
  // The next call overwrites what this one has just read.
  workgroupBarrier();
  return sum;
}
