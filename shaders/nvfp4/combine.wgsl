// Weighs a token's experts: out[o] = sum over j of route_w[j] * md[sel[j]] * y[j][o].
// Layout:   y is f32 [selected, out_f]; route_w and sel are [selected]; md is f32 [experts].
// Launch:   ceil(out_f / 64) workgroups.
// Numerics: one fma() per expert, ascending from +0.
@group(0) @binding(0) var<storage, read> y: array<f32>;
@group(0) @binding(1) var<storage, read> sel: array<u32>;
@group(0) @binding(2) var<storage, read> route_w: array<f32>;
@group(0) @binding(3) var<storage, read> md: array<f32>;
@group(0) @binding(4) var<storage, read_write> out: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let out_f = arrayLength(&out);
  if (id.x >= out_f) { return; }
  var sum = 0.0;
  for (var j = 0u; j < arrayLength(&sel); j++) {
    sum = fma(route_w[j] * md[sel[j]], y[j * out_f + id.x], sum);
  }
  out[id.x] = sum;
}
