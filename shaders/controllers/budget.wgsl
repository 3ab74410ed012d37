// Shares each branch's loss among four terms that sum to 1, by how flat its Q values are against
// its noise: from all IQN at a flatness of 0, to 11% IQN, 84% C51 and 5% ensemble at 1.
// Layout:   each input is four values of isv and each result four of out, one for each branch.
// Launch:   one workgroup, with an invocation for each branch.
// Numerics: f32.
struct Args {
  sigma_at: u32, variance_at: u32,
  c51_at: u32, iqn_at: u32, cql_at: u32, ens_at: u32, flat_at: u32,
}

@group(0) @binding(0) var<storage, read> isv: array<f32>;
@group(0) @binding(1) var<storage, read_write> out: array<f32>;
@group(0) @binding(2) var<uniform> args: Args;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) b: u32) {
  let sigma = isv[args.sigma_at + b];
  let flatness = saturate(isv[args.variance_at + b] / (sigma * sigma + 1e-8));
  let iqn = 0.11 + 0.89 * (1.0 - flatness);
  let c51 = 0.84 * flatness;
  out[args.c51_at + b] = c51;
  out[args.iqn_at + b] = iqn;
  out[args.cql_at + b] = 0.0;
  out[args.ens_at + b] = max(0.0, 1.0 - iqn - c51);
  out[args.flat_at + b] = flatness;
}
