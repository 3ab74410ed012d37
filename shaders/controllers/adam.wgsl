// Adam's settings for each parameter group: a longer memory where successive gradients agree, and
// an epsilon that follows the gradient's norm.
// Layout:   cosine and norm are f32 [8]. Each result is eight values of out, one for each group.
// Launch:   one workgroup, with an invocation for each group.
// Numerics: f32.
struct Args { beta1_at: u32, beta2_at: u32, epsilon_at: u32 }

@group(0) @binding(0) var<storage, read> cosine: array<f32>;
@group(0) @binding(1) var<storage, read> norm: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<f32>;
@group(0) @binding(3) var<uniform> args: Args;

@compute @workgroup_size(8)
fn main(@builtin(local_invocation_index) g: u32) {
  let stability = saturate(cosine[g]);
  out[args.beta1_at + g] = 0.85 + 0.1 * stability;
  out[args.beta2_at + g] = 0.99 + 0.0095 * stability;
  out[args.epsilon_at + g] = clamp(1e-7 * norm[g], 1e-10, 1e-6);
}
