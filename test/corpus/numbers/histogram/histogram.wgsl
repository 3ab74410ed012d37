// Counts how often each value from 0 to 63 occurs in x.
// Launch: `clear` with one workgroup, then `count` with one invocation for each element.
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> bins: array<atomic<u32>>;

@compute @workgroup_size(64)
fn clear(@builtin(local_invocation_index) bin: u32) {
  atomicStore(&bins[bin], 0u);
}

@compute @workgroup_size(64)
fn count(@builtin(global_invocation_id) id: vec3u) {
  let bin = x[id.x];
  atomicAdd(&bins[bin], 1u);
}
