// Exclusive prefix sum: each workgroup scans its block, then adds the totals of those before it.
// Launch: both entry points with ceil(n / 128) workgroups.
@group(0) @binding(0) var<storage, read> x: array<u32>;
@group(0) @binding(1) var<storage, read_write> y: array<u32>;
@group(0) @binding(2) var<storage, read_write> totals: array<u32>;

const SIZE = 128u;
var<workgroup> sums: array<u32, SIZE>;

@compute @workgroup_size(SIZE)
fn blocks(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
  var own = 0u;
  if (id.x < arrayLength(&x)) { own = x[id.x]; }
  var sum = own;
  for (var span = 1u; span < SIZE; span *= 2u) {
    sums[lane] = sum;
    workgroupBarrier();
    if (lane >= span) { sum += sums[lane - span]; }
    workgroupBarrier();
  }
  if (id.x < arrayLength(&y)) { y[id.x] = sum - own; }
  if (lane == SIZE - 1u) { totals[id.x / SIZE] = sum; }
}

@compute @workgroup_size(SIZE)
fn carry(@builtin(global_invocation_id) id: vec3u) {
  if (id.x >= arrayLength(&y)) { return; }
  for (var block = 0u; block < id.x / SIZE; block++) { y[id.x] += totals[block]; }
}
