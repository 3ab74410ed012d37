// The span of each branch's value atoms. Its headroom moves towards a clip rate of 1%, stays
// within 2 to 20, and starts at 6 where none is set.
// Layout:   it reads the results of stats.wgsl from out[stats_at], and the last headroom from
//           isv[last_at + b]. Each result is four values of out, one for each branch.
// Launch:   one workgroup, with an invocation for each branch.
// Numerics: f32.
struct Args {
  batch: u32, stats_at: u32, last_at: u32,
  center_at: u32, half_at: u32, headroom_at: u32, rate_at: u32,
}

@group(0) @binding(0) var<storage, read> isv: array<f32>;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read> clips: array<i32>;
@group(0) @binding(3) var<storage, read_write> out: array<f32>;
@group(0) @binding(4) var<uniform> args: Args;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) b: u32) {
  let rate = f32(clips[b]) / f32(args.batch * counts[b]);
  let last = isv[args.last_at + b];
  let headroom = clamp(select(6.0, last, last > 0.0) + 0.01 * (rate - 0.01), 2.0, 20.0);
  let stats = args.stats_at + 4u * b;
  out[args.center_at + b] = out[stats];
  out[args.half_at + b] = out[stats + 1u] * headroom;
  out[args.headroom_at + b] = headroom;
  out[args.rate_at + b] = rate;
}
