// GELU in its tanh form.
// Launch: one invocation for each element.
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> y: array<f32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  let v = x[id.x];
  let inner = clamp(0.7978845608 * (v + 0.044715 * v * v * v), -15.0, 15.0);
  let grown = exp(2.0 * inner);
  y[id.x] = 0.5 * v * (1.0 + (grown - 1.0) / (grown + 1.0));
}
