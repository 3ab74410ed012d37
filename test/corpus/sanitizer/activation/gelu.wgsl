// GELU by its tanh form, gated by a sigmoid.
@group(0) @binding(0) var<storage, read> x: array<vec4f>;
@group(0) @binding(1) var<storage, read> gate: array<vec4f>;
@group(0) @binding(2) var<storage, read_write> y: array<vec4f>;

fn soft_sign(v: vec4f) -> vec4f {
  let e = exp(2 * clamp(v, vec4f(-15), vec4f(15)));
  return (e - 1) / (e + 1);
}

fn sigmoid(v: vec4f) -> vec4f {
  return 1 / (1 + exp(min(-v, vec4f(80))));
}

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&y)) { return; }
  let v = x[id.x];
  let inner = 0.7978845608 * (v + 0.044715 * v * v * v);
  y[id.x] = 0.5 * v * (1 + soft_sign(inner)) * sigmoid(gate[id.x]);
}
