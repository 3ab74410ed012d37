// Counts values of 0 to 1 in 16 bins: first within a workgroup, then in storage.
const BINS = 16u;

@group(0) @binding(0) var<storage, read> x: array<f32>;
@group(0) @binding(1) var<storage, read_write> counts: array<atomic<u32>, BINS>;

var<workgroup> bins: array<atomic<u32>, BINS>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  if (lane < BINS) { atomicStore(&bins[lane], 0u); }
  workgroupBarrier(); // cleared
  if (id.x < arrayLength(&x)) {
    let bin = min(u32(x[id.x] * f32(BINS)), BINS - 1u);
    atomicAdd(&bins[bin], 1u);
  }
  workgroupBarrier();
  if (lane < BINS) { atomicAdd(&counts[lane], atomicLoad(&bins[lane])); }
}
