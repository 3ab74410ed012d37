// Each branch's exploration noise, as a fraction of its atom span. The fraction moves the entropy
// towards 70% of its maximum, and starts at 0.1 where none is set.
// Layout:   each input is four values of isv and each result four of out, one for each branch.
// Launch:   one workgroup, with an invocation for each branch.
// Numerics: f32.
struct Args { half_at: u32, last_at: u32, entropy_at: u32, sigma_at: u32, fraction_at: u32 }

@group(0) @binding(0) var<storage, read> isv: array<f32>;
@group(0) @binding(1) var<storage, read> counts: array<u32>;
@group(0) @binding(2) var<storage, read_write> out: array<f32>;
@group(0) @binding(3) var<uniform> args: Args;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) b: u32) {
  let last = isv[args.last_at + b];
  let deficit = 0.7 * log(f32(counts[b])) - isv[args.entropy_at + b];
  let fraction = select(0.1, last, last > 0.0) + 0.005 * deficit;
  out[args.sigma_at + b] = fraction * max(isv[args.half_at + b], 1.0);
  out[args.fraction_at + b] = fraction;
}
