// Gathers, in order, the index of the first element that is above a threshold in each run of x.
// Launch: one invocation for each run.
@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> picked: array<u32>;
@group(0) @binding(2) var<storage, read_write> taken: atomic<u32>;

const RUN = 64u;

@compute @workgroup_size(32)
fn main(@builtin(global_invocation_id) id: vec3u) {
  var first = id.x * RUN;
  for (var i = RUN; i > 0u; i--) {
    if (x[id.x * RUN + i - 1u] > 1.0) { first = id.x * RUN + i - 1u; }
  }
  let ticket = atomicAdd(&taken, 1u);
  picked[id.x] = first;
}
