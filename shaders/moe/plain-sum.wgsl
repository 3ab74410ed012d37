// The weighted sum of all of a token's experts, wherever they ran. The card sum must give these
// bits when every slot is on the card.
// Layout:   as in card-sum.wgsl.
// Launch:   ceil(n / 256) x m workgroups.
// Numerics: one fma() per slot, ascending from +0.
struct Args { n: u32, pitch: u32 }

@group(0) @binding(0) var<storage, read> down: array<f32>;
@group(0) @binding(1) var<storage, read> w: array<f32>;
@group(0) @binding(2) var<storage, read_write> out: array<u32>;
@group(0) @binding(3) var<uniform> args: Args;

override SLOTS: u32;

@compute @workgroup_size(256)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= args.n) { return; }
  var sum = 0.0;
  for (var j = 0u; j < SLOTS; j++) {
    sum = fma(down[(id.y * SLOTS + j) * args.n + id.x], w[id.y * args.pitch + j], sum);
  }
  out[id.y * args.n + id.x] = bitcast<u32>(sum);
}
