// Sums each row of x. Two workgroups share a row, and add their halves atomically.
struct Dims { width: u32 }

@group(0) @binding(0) var<storage, read> x: array<i32>;
@group(0) @binding(1) var<storage, read_write> sums: array<atomic<i32>>;
@group(0) @binding(2) var<uniform> dims: Dims;

var<workgroup> partial: array<i32, 64>;

@compute @workgroup_size(64)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let column = group.x * 64u + lane;
  var value = 0;
  if (column < dims.width) { value = x[group.y * dims.width + column]; }
  partial[lane] = value;
  workgroupBarrier();
  for (var reach = 32u; reach > 0u; reach /= 2u) {
    if (lane < reach) { partial[lane] += partial[lane + reach]; }
    workgroupBarrier(); // ends a level
  }
  if (lane == 0u) { atomicAdd(&sums[group.y], partial[0]); }
}
